package integration

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"time"
)

// commitsPerExport is how often a generated history changes the export.
const commitsPerExport = 500

// generatedFile is one that a generated history changes often.
const generatedFile = "src/part1/file1.go"

var benchQuestions = []string{
	"why does the daemon lose changes after a pull",
	"sync conflict status:closed",
	"slow import of a large database",
	"socket path too long",
	"hook timeout type:bug",
}

// importHistory checks out a generated history, with a commit every five minutes.
// Each commit rewrites a line in each of three files, and every other one cites
// one of ids. An export, if there is one, is committed with a few changes now and then.
func (s *sandbox) importHistory(commits int, ids []string, export []byte) {
	importer := s.command("git", "fast-import", "--quiet")
	stdin, err := importer.StdinPipe()
	check(s.t, err)
	check(s.t, importer.Start())
	stream := bufio.NewWriter(stdin)
	put := func(path string, data []byte) {
		fmt.Fprintf(stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(data), data)
	}

	random := rand.New(rand.NewPCG(3, 4))
	files := make([][20]string, commits/20)
	popular := rand.NewZipf(random, 1.1, 20, uint64(len(files)-1))
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC) // a commit cites no bead that came after it
	for n := range commits {
		message := fmt.Sprint("Change ", n)
		if n%2 == 0 {
			message += " (" + ids[random.IntN(len(ids))] + ")"
		}
		when := start.Add(time.Duration(n) * 5 * time.Minute)
		fmt.Fprintf(stream, "commit refs/heads/main\ncommitter tester <tester@example.com> %d +0000\n", when.Unix())
		fmt.Fprintf(stream, "data %d\n%s\n", len(message), message)
		for range 3 {
			k := popular.Uint64()
			lines := files[k][:]
			lines[random.IntN(len(lines))] = fmt.Sprintf("var v%d = %d", k, n)
			put(fmt.Sprintf("src/part%d/file%d.go", k%50, k), []byte(strings.Join(lines, "\n")+"\n"))
		}
		if export != nil && n%commitsPerExport == 0 {
			put(exportPath, retitled(export, n))
		}
	}
	check(s.t, stream.Flush())
	check(s.t, stdin.Close())
	check(s.t, importer.Wait())
	s.git("reset", "-q", "--hard")
}

func beadIDs(export []byte) []string {
	var ids []string
	for line := range bytes.Lines(export) {
		var i struct{ ID, Status string }
		if json.Unmarshal(line, &i) == nil && i.ID != "" && i.Status != "tombstone" {
			ids = append(ids, i.ID)
		}
	}
	return ids
}

// busiestBlocker returns the bead that blocks most others directly.
func busiestBlocker(export []byte) (id string) {
	blocks := map[string]int{}
	for line := range bytes.Lines(export) {
		var i struct{ Dependencies []dependency }
		if json.Unmarshal(line, &i) != nil {
			continue
		}
		for _, d := range i.Dependencies {
			if d.Type == "blocks" {
				blocks[d.To]++
			}
		}
	}
	for _, candidate := range beadIDs(export) {
		if id == "" || blocks[candidate] > blocks[id] {
			id = candidate
		}
	}
	return id
}

// retitled returns export with the number of an edition in three of its titles.
func retitled(export []byte, edition int) []byte {
	title := regexp.MustCompile(`"title": ?"`)
	var out []byte
	from := 0
	for quarter := 1; quarter <= 3; quarter++ {
		at := max(from, len(export)*quarter/4)
		at += title.FindIndex(export[at:])[1]
		out = fmt.Appendf(append(out, export[from:at]...), "Edition %d: ", edition)
		from = at
	}
	return append(out, export[from:]...)
}

// generatedExport returns n beads, the same each time, whose words are
// distributed as in prose and include those of benchQuestions.
func generatedExport(n int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("the a of after does why too daemon sync import changes database hook path pull conflict socket timeout slow large long lose")
	for len(words) < 8000 {
		var word []byte
		for range 2 + random.IntN(3) {
			word = append(word, "bdfgklmnprstvz"[random.IntN(14)], "aeiou"[random.IntN(5)])
		}
		words = append(words, string(word))
	}
	zipf := rand.NewZipf(random, 1.1, 4, uint64(len(words)-1))
	prose := func(length int) string {
		var text strings.Builder
		for i := 1; i <= length; i++ {
			text.WriteString(words[zipf.Uint64()])
			if i%14 == 0 {
				text.WriteString(".\n")
			} else {
				text.WriteByte(' ')
			}
		}
		return strings.TrimSpace(text.String())
	}
	issues := make([]issue, n)
	for k := range issues {
		i := issue{
			ID: fmt.Sprint("gen-", k), Title: prose(7), Description: prose(10 + random.IntN(150)),
			Priority: random.IntN(5), Type: []string{"task", "bug", "feature"}[random.IntN(3)],
		}
		if random.IntN(4) > 0 {
			i.Status, i.CloseReason = "closed", prose(12)
		}
		if k > 0 && random.IntN(3) == 0 {
			i.Dependencies = []dependency{{To: fmt.Sprint("gen-", random.IntN(k)), Type: "blocks"}}
		}
		issues[k] = i
	}
	return jsonl(issues...)
}
