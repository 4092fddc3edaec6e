package stamp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestSettled(t *testing.T) {
	const ms = time.Millisecond
	now := time.Unix(1000, int64(500*ms))
	ago := func(d time.Duration) int64 { return now.Add(-d).UnixNano() }
	for _, c := range []struct {
		name              string
		modified, changed int64
		want              bool
	}{
		{"just written", ago(ms), ago(ms), false},
		{"some ticks ago", ago(50 * ms), ago(50 * ms), true},
		{"just backdated", ago(time.Hour), ago(ms), false},
		{"dated ahead a while ago", ago(-time.Hour), ago(50 * ms), true},
		{"dated ahead, with no change time", ago(-time.Hour), 0, false},
		{"by a clock that runs ahead", ago(-time.Hour), ago(-time.Hour), false},
		{"within the tick of a coarse clock", ago(1500 * ms), ago(1500 * ms), false},
		{"past the tick of a coarse clock", ago(2500 * ms), ago(2500 * ms), true},
	} {
		if got := (Stamp{Modified: c.modified, Changed: c.changed}).Settled(now); got != c.want {
			t.Errorf("%s: settled is %v", c.name, got)
		}
	}
}

func TestAnyWriteChangesASettledStamp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	date := time.Unix(1000, 1000)
	write := func(text string) Stamp {
		err := os.WriteFile(path, []byte(text), 0o600)
		if runtime.GOOS != "windows" { // which has no change time to give this away
			err = errors.Join(err, os.Chtimes(path, date, date))
		}
		s, statErr := Of(path)
		if err = errors.Join(err, statErr); err != nil {
			t.Fatal(err)
		}
		return s
	}
	before := write("one")
	for !before.Settled(time.Now()) {
		time.Sleep(5 * time.Millisecond)
	}
	if again, err := Of(path); err != nil || again != before || again.Size != 3 {
		t.Errorf("untouched: %v became %v, %v", before, again, err)
	}
	if after := write("two"); after.String() == before.String() {
		t.Errorf("still %v", after)
	}
}

func TestAMissingFileSaysSo(t *testing.T) {
	if _, err := Of(filepath.Join(t.TempDir(), "none")); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

func TestFieldsDoNotRunTogether(t *testing.T) {
	if a, b := (Stamp{Size: 1, Inode: 23}), (Stamp{Size: 12, Inode: 3}); a.String() == b.String() {
		t.Errorf("both are %v", a)
	}
}
