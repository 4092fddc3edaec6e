package bdtest

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var remake = flag.Bool("remake", false, "make testdata/store.zip anew, with bd and dolt")

// variants are branches from the tag "start", on which SQL does what another version of bd might.
var variants = [][2]string{
	{"earlier-schema", `
		CREATE TABLE edges (issue_id VARCHAR(255), depends_on_id VARCHAR(255), type VARCHAR(32), created_at DATETIME,
			created_by VARCHAR(255), metadata JSON, thread_id VARCHAR(255), PRIMARY KEY (issue_id, depends_on_id));
		INSERT INTO edges SELECT issue_id, COALESCE(depends_on_issue_id, depends_on_external), type, created_at,
			created_by, metadata, thread_id FROM dependencies;
		DROP TABLE dependencies;
		RENAME TABLE edges TO dependencies;
		CREATE TABLE numbered (id BIGINT PRIMARY KEY, issue_id VARCHAR(255), author VARCHAR(255), text TEXT,
			created_at DATETIME, INDEX (issue_id));
		INSERT INTO numbered SELECT CAST(id AS SIGNED), issue_id, author, text, created_at FROM comments;
		DROP TABLE comments;
		RENAME TABLE numbered TO comments;
		ALTER TABLE labels ADD COLUMN uuid_id INT AS (1) VIRTUAL FIRST;`},
	{"later-harmless", `
		INSERT INTO schema_migrations (version) VALUES (900);
		ALTER TABLE labels ADD COLUMN colour VARCHAR(9) DEFAULT '' FIRST;
		CREATE TABLE attachments (id INT PRIMARY KEY);`},
	{"later-table", `
		INSERT INTO schema_migrations (version) VALUES (900);
		CREATE TABLE attachments (id INT PRIMARY KEY);
		INSERT INTO attachments VALUES (1);`},
	{"later-without-labels", `
		INSERT INTO schema_migrations (version) VALUES (900);
		DROP TABLE labels;`},
	{"unknown-column", `
		ALTER TABLE issues ADD COLUMN summary TEXT;
		UPDATE issues SET summary = 'hidden' WHERE id = 't-7';`},
	{"unknown-type", `
		DROP TABLE labels;
		CREATE TABLE labels (issue_id VARCHAR(255) PRIMARY KEY, label INT);
		INSERT INTO labels VALUES ('t-7', 1);`},
	{"unknown-encoding", `
		DROP TABLE labels;
		CREATE TABLE labels (issue_id VARCHAR(255) PRIMARY KEY, label ENUM('a'));
		INSERT INTO labels VALUES ('t-7', 'a');`},
	{"unknown-collation", `
		DROP TABLE labels;
		CREATE TABLE labels (issue_id VARCHAR(255) PRIMARY KEY, label VARCHAR(9) COLLATE utf8mb4_general_ci);`},
}

func TestRemakeFixture(t *testing.T) {
	if !*remake {
		t.Skip("go generate remakes the fixture")
	}
	s := New(t)
	s.Write("../seed.jsonl", Seed(80))
	s.Bd("import", s.Path("../seed.jsonl"))
	s.Bd("create", "한국어 🎉 <b>&", "--id", "t-long", "-d", strings.Repeat("a long text, \"quoted\"\n", 900))
	s.Bd("create", "Long JSON", "--id", "t-json", "--metadata", LongJSON())
	s.Bd("remember", "tides turn", "--key", "sea")
	s.Bd("remember", "soon forgotten", "--key", "brief")
	s.Bd("flatten", "--force")
	s.Dolt("tag", "start")
	tagged := s.Bd("export", "--all")

	for _, variant := range variants {
		s.Dolt("branch", variant[0])
		s.Dolt("--branch", variant[0], "sql", "-q", variant[1]+"CALL DOLT_COMMIT('-Am', 'variant');")
	}
	s.Dolt("gc", "--archive-level", "1")

	s.Bd("--actor", "bob", "update", "t-3", "-d", "second wording")
	s.Bd("rename", "t-4", "t-four")
	s.Bd("delete", "t-5", "--force")
	s.Bd("forget", "brief")
	s.Bd("gc", "--force", "--skip-decay")
	s.Bd("create", "A wisp", "--ephemeral", "--id", "t-wisp-1", "-l", "w", "--deps", "t-6")
	s.Bd("update", "t-7", "--claim")
	s.Bd("comment", "t-8", "the last write")

	packed := t.TempDir()
	noms := filepath.Join(packed, ".dolt", "noms")
	s.Check(os.CopyFS(noms, os.DirFS(s.NomsDir())))
	s.Check(os.RemoveAll(filepath.Join(noms, "journal.idx")))
	s.In("..").Write("present.jsonl", s.Bd("export", "--all"), "tagged.jsonl", tagged)
	for from, to := range map[string]string{
		s.Path("../present.jsonl"):                 "present.jsonl",
		s.Path("../tagged.jsonl"):                  "tagged.jsonl",
		s.DatabaseDir() + "/.dolt/repo_state.json": ".dolt/repo_state.json",
	} {
		s.Check(os.Rename(from, filepath.Join(packed, to)))
	}

	var out bytes.Buffer
	w := zip.NewWriter(&out)
	s.Check(w.AddFS(os.DirFS(packed)))
	s.Check(w.Close())
	s.Check(os.WriteFile("testdata/store.zip", out.Bytes(), 0o644))
	fmt.Printf("testdata/store.zip has %d bytes\n", out.Len())
}
