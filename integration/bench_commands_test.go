package integration

// These benchmarks time whole processes, since every hook and question pays for
// a start. docs/contributing/performance.md has their results and how to run them.

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkCommands times every reading command and both hooks, in milliseconds.
// The parts of a name are the site, the command and the moment.
func BenchmarkCommands(b *testing.B) {
	const fewCommits, manyCommits = 1000, 50_000
	for _, path := range filepath.SplitList(*repositoriesFlag) {
		b.Run(filepath.Base(path), func(b *testing.B) { benchmarkSite(b, newRealSite(b, path)) })
	}
	b.Run("dolt", func(b *testing.B) { benchmarkSite(b, newDoltSite(b, fewCommits)) })
	b.Run("server", func(b *testing.B) { benchmarkSite(b, newServerSite(b, fewCommits)) })
	b.Run("20-stores", func(b *testing.B) { benchmarkSite(b, newSiteOfStores(b, 20, 1000)) })
	b.Run("100000-beads", func(b *testing.B) { benchmarkSite(b, newGeneratedSite(b, 100_000, fewCommits)) })
	b.Run("50000-commits", func(b *testing.B) { benchmarkSite(b, newGeneratedSite(b, 3000, manyCommits)) })
}

// benchCommand is a reading command as each front end spells it.
type benchCommand struct {
	name string
	args []string
	mcp  toolArgs
	// bd is bd's own command for it, if there is one.
	bd []string
}

func (s benchSite) commands() []benchCommand {
	const phrase = `"of the"`
	question, wordings := benchQuestions[0], []string{"import overwrites the database", "sync conflict"}
	line := s.file + ":3"
	words := strings.Fields
	ofAnyStores := []benchCommand{
		{"question", []string{question}, toolArgs{"query": question}, []string{"search", question}},
		{"or", []string{question, "--or", wordings[0], "--or", wordings[1]}, toolArgs{"query": question, "or": wordings}, nil},
		{"phrase", []string{phrase}, toolArgs{"query": phrase}, nil},
		{"list", words("status:open"), toolArgs{"query": "status:open"}, words("list")},
		{"ready", words("is:ready"), toolArgs{"query": "is:ready"}, words("ready")},
		{"blocked", words("is:blocked"), toolArgs{"query": "is:blocked"}, words("blocked")},
		{"show", words("show " + s.id), toolArgs{"show": s.id}, words("show " + s.id)},
		{"similar", words("similar " + s.id), toolArgs{"similar": s.id}, nil},
		{"triage", words("triage"), toolArgs{"triage": true}, nil},
	}
	if len(s.stores) > 0 {
		return ofAnyStores
	}
	return append(ofAnyStores, []benchCommand{
		{"blast", words("blast " + s.id), toolArgs{"blast": s.id}, nil},
		{"brief", words("brief " + s.id), toolArgs{"brief": s.id}, nil},
		{"history", words("history " + s.id), toolArgs{"history": s.id}, words("history " + s.id)},
		{"diff", words("diff " + s.since), toolArgs{"diff": s.since}, words("diff " + s.bdSince + " main")},
		{"file", []string{"file:" + s.file}, toolArgs{"query": "file:" + s.file}, nil},
		{"blame-line", []string{"blame", line}, toolArgs{"blame": line}, nil},
		{"blame-file", []string{"blame", s.file}, toolArgs{"blame": s.file}, nil},
		{"audit", words("audit"), toolArgs{"audit": true}, nil},
	}...)
}

func benchmarkSite(b *testing.B, s benchSite) {
	cli := s.contender("cli", binary)
	wrapper := cli
	wrapper.argv = []string{filepath.Join(s.root, "bd"), "explore"}
	check(b, os.Symlink(binary, wrapper.argv[0]))
	var storeFlags []string
	for _, path := range s.stores {
		storeFlags = append(storeFlags, "--store", path)
	}

	b.Run("version/warm", func(b *testing.B) { reportMedians(b, cli.lane(b, "--version")) })
	for i, c := range s.commands() {
		args := slices.Concat(c.args, storeFlags)
		if len(s.stores) > 0 {
			c.mcp["store"] = s.stores
		}
		// at times the command after prepare, from an index that is up to date and at rest.
		at := func(moment string, prepare func(), others func(*testing.B) []lane) {
			b.Run(c.name+"/"+moment, func(b *testing.B) {
				cli.warm(b, args...)
				cli.time(b, "index")
				reportMedians(b, append(others(b), cli.lane(b, args...).after(prepare))...)
			})
		}
		alone := func(*testing.B) []lane { return nil }

		at("warm", func() {}, func(b *testing.B) []lane {
			call := startServer(b, cli)
			call(c.mcp)
			lanes := []lane{
				{"wrapper", wrapper.lane(b, args...).turn},
				{"mcp", func(int) time.Duration { return call(c.mcp) }},
			}
			if c.name == "blame-file" {
				lanes = append(lanes, s.contender("git", "git").lane(b, "blame", s.file))
			}
			return lanes
		})
		at("commit", s.commitCode, alone)
		// Every command indexes the beads alike, so where that is slow the first stands for all.
		if s.large && i > 0 {
			continue
		}
		at("write", s.write, func(b *testing.B) []lane {
			if s.bdSince == "" || c.bd == nil {
				return nil
			}
			return []lane{s.contender("bd", os.Getenv(doltBd)).lane(b, c.bd...)}
		})
		b.Run(c.name+"/first", func(b *testing.B) {
			reportMedians(b, lane{"cli", func(round int) time.Duration {
				return s.contender(fmt.Sprint(c.name, round), binary).time(b, args...)
			}})
		})
	}
	if len(s.stores) == 0 {
		benchmarkRecall(b, s, cli)
		b.Run("hook/commit", func(b *testing.B) { benchmarkHook(b, s, cli) })
	}
}

// benchmarkRecall times the agent's hook after a call that concerns no bead, a claim and an edit.
func benchmarkRecall(b *testing.B, s benchSite, cli contender) {
	before := []byte(s.read(s.file))
	removed := bytes.SplitAfter(before, []byte("\n"))[2]
	edit := toolCall{Tool: "Edit", Input: map[string]string{"file_path": s.path(s.file), "old_string": string(removed)}}
	run := func(name string, call toolCall) {
		recall := func(b *testing.B) time.Duration {
			s.sandbox.write(s.file, bytes.Replace(before, removed, nil, 1))
			defer s.sandbox.write(s.file, before)
			call.Session = time.Now().String() // or it would have told this already
			hook := cli
			hook.s = cli.s.fed(s.encodeCall(call))
			return hook.time(b, "recall", "--patience=1m")
		}
		for _, moment := range []string{"warm", "commit"} {
			b.Run(name+"/"+moment, func(b *testing.B) {
				recall(b)
				l := lane{"cli", func(int) time.Duration { return recall(b) }}
				if moment == "commit" {
					l = l.after(s.commitCode)
				}
				reportMedians(b, l)
			})
		}
	}
	run("recall-idle", shellCall("go test ./...", "ok"))
	run("recall-claim", shellCall("bd update "+s.id+" --claim", ""))
	run("recall-edit", edit)
}

// benchmarkHook times the hook of a commit that changes code.
func benchmarkHook(b *testing.B, s benchSite, cli contender) {
	cli.s.text("hooks", "install")
	hook := cli
	hook.argv = []string{filepath.Join(s.root, "post-commit")}
	// It is run by hand, since a commit's own time varies by more than the hook's.
	check(b, os.WriteFile(hook.argv[0], []byte(s.read(".git/hooks/post-commit")), 0o755))
	cli.s.text("hooks", "uninstall")
	reportMedians(b, lane{"cli", func(int) time.Duration {
		s.commitCode()
		defer cli.time(b, "index") // waits for the work that the hook leaves behind
		return hook.time(b)
	}})
}
