package snapshot

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Share calls f for each number below n, on this goroutine and at most helpers
// others. A panic in one of those reaches Use.
func Share(n, helpers int, f func(i int)) {
	share(n, helpers, func(int) func(int) { return f })
}

// Together is Share for a few different tasks, none of which waits for another.
func Together(tasks ...func()) {
	Share(len(tasks), len(tasks)-1, func(i int) { tasks[i]() })
}

// share does n tasks on this goroutine and at most helpers others. Each gets the
// function that does a task from newWorker; this goroutine is worker 0. A panic
// in any of them comes out here.
func share(n, helpers int, newWorker func(worker int) func(task int)) {
	var next atomic.Int64
	work := func(worker int) {
		do := newWorker(worker)
		for task := int(next.Add(1)) - 1; task < n; task = int(next.Add(1)) - 1 {
			do(task)
		}
	}
	if helpers <= 0 {
		work(0)
		return
	}
	panics := make([]*caught, min(runtime.GOMAXPROCS(0), 1+helpers))
	run := func(worker int) { panics[worker] = catch(func() { work(worker) }) }
	var others sync.WaitGroup
	for worker := 1; worker < len(panics); worker++ {
		others.Go(func() { run(worker) })
	}
	run(0)
	others.Wait()
	if first := cmp.Or(panics...); first != nil {
		panic(first)
	}
}
