package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// benchSite is a store in a repository with code, on which commands are timed.
type benchSite struct {
	*sandbox
	// id is a bead that blocks others, and since is a point to compare with.
	id, since string
	// write changes a few beads, differently each time.
	write func()
	// large is set where a write takes too long to precede every command.
	large bool
	// bdSince is since as bd spells it. It is empty unless bd can read the store.
	bdSince string
}

// benchCommand is a reading command as each front end spells it.
type benchCommand struct {
	name string
	args []string
	mcp  toolArgs
	// bd is bd's own command for it, if there is one.
	bd []string
}

func (s benchSite) commands(question string) []benchCommand {
	const phrase = `"of the"`
	const file = "src/part1/file1.go"
	words := strings.Fields
	return []benchCommand{
		{"search", []string{question}, toolArgs{"query": question}, []string{"search", question}},
		{"phrase", []string{phrase}, toolArgs{"query": phrase}, nil},
		{"list", words("status:open"), toolArgs{"query": "status:open"}, words("list")},
		{"count", words("type:bug --count"), toolArgs{"query": "type:bug", "count": true}, nil},
		{"show", words("show " + s.id), toolArgs{"show": s.id}, words("show " + s.id)},
		{"similar", words("similar " + s.id), toolArgs{"similar": s.id}, nil},
		{"blast", words("blast " + s.id), toolArgs{"blast": s.id}, nil},
		{"triage", words("triage"), toolArgs{"triage": true}, nil},
		{"ready", words("is:ready"), toolArgs{"query": "is:ready"}, words("ready")},
		{"blocked", words("is:blocked"), toolArgs{"query": "is:blocked"}, words("blocked")},
		{"history", words("history " + s.id), toolArgs{"history": s.id}, words("history " + s.id)},
		{"diff", words("diff " + s.since), toolArgs{"diff": s.since}, words("diff " + s.bdSince + " main")},
		{"blame-file", words("blame " + file), toolArgs{"blame": file}, nil},
		{"blame-line", words("blame " + file + ":3"), toolArgs{"blame": file + ":3"}, nil},
		{"file", words("file:" + file), toolArgs{"query": "file:" + file}, nil},
		{"brief", words("brief " + s.id), toolArgs{"brief": s.id}, nil},
		{"audit", words("audit"), toolArgs{"audit": true}, nil},
	}
}

// BenchmarkCommands times every reading command, as a multiple of --version.
// The parts of a name are the store, the command, and warm or written.
func BenchmarkCommands(b *testing.B) {
	const fewCommits, manyCommits = 1000, 50_000
	eachExport(b, []int{400, 3000, 100_000}, func(b *testing.B, export []byte) {
		benchmarkCommands(b, newExportSite(b, export, fewCommits))
	})
	b.Run("long-history", func(b *testing.B) {
		benchmarkCommands(b, newExportSite(b, generatedExport(3000), manyCommits))
	})
	b.Run("dolt", func(b *testing.B) { benchmarkCommands(b, newDoltSite(b, fewCommits)) })
}

func newExportSite(b *testing.B, export []byte, commits int) benchSite {
	s := newSandbox(b)
	s.git("config", "gc.auto", "0")
	s.importHistory(commits, beadIDs(export), export)
	edition := commits
	return benchSite{
		sandbox: s,
		id:      busiestBlocker(export),
		since:   s.git("rev-parse", fmt.Sprint("HEAD~", commitsPerExport)),
		large:   len(export) > 16<<20,
		write: func() {
			edition++
			s.commit(retitled(export, edition), "Edit three beads")
		},
	}
}

func benchmarkCommands(b *testing.B, s benchSite) {
	cli := s.contender("cli", binary)
	cli.time(b, "index", "--all")
	wrapper := cli
	wrapper.argv = []string{filepath.Join(s.root, "bd"), "explore"}
	check(b, os.Symlink(binary, wrapper.argv[0]))
	call := startServer(b, cli)

	for i, c := range s.commands(benchQuestions(b)[0]) {
		frontEnds := func(b *testing.B) []lane {
			cli.warm(b, c.args...)
			call(c.mcp)
			return []lane{
				{"cli", func(int) time.Duration { return cli.time(b, c.args...) }},
				{"wrapper", func(int) time.Duration { return wrapper.time(b, c.args...) }},
				{"mcp", func(int) time.Duration { return call(c.mcp) }},
			}
		}
		b.Run(c.name+"/warm", func(b *testing.B) { besideVersion(b, cli, frontEnds(b)...) })

		// Writes take far longer than what is timed. The front ends catch up
		// alike, so only the first command is timed on each of them.
		if i > 0 && s.large {
			continue
		}
		b.Run(c.name+"/written", func(b *testing.B) {
			lanes := frontEnds(b)
			if i > 0 {
				lanes = lanes[:1]
			}
			for k := range lanes {
				lanes[k] = lanes[k].after(s.write)
			}
			if s.bdSince == "" || c.bd == nil {
				besideVersion(b, cli, lanes...)
				return
			}
			bd := s.contender("bd", os.Getenv(doltBd))
			lanes = append(lanes, lane{"bd", func(int) time.Duration { return bd.time(b, c.bd...) }})
			medians := besideVersion(b, cli, lanes...)
			b.ReportMetric(medians["bd"]/medians["cli"], "times-faster")
		})
	}
	b.Run("hook/warm", func(b *testing.B) { benchmarkHook(b, cli, func() {}) })
	if !s.large {
		b.Run("hook/written", func(b *testing.B) { benchmarkHook(b, cli, s.write) })
	}
}

// benchmarkHook times the hook of a commit that changes code and follows write.
func benchmarkHook(b *testing.B, cli contender, write func()) {
	s := cli.s
	s.text("hooks", "install")
	hook := cli
	hook.argv = []string{filepath.Join(s.root, "post-commit")}
	// It is run by hand, since a commit's own time varies by more than the hook's.
	check(b, os.WriteFile(hook.argv[0], []byte(s.read(".git/hooks/post-commit")), 0o755))
	s.text("hooks", "uninstall")
	besideVersion(b, cli, lane{"hook", func(int) time.Duration {
		write()
		s.write("code.txt", fmt.Appendln(nil, time.Now()))
		s.commit(nil, "Change the code")
		defer cli.time(b, "index") // waits for the work that the hook leaves behind
		return hook.time(b)
	}})
}
