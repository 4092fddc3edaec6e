package dolt

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// session is the medium that is a transaction on a server. SQL cannot name a root
// value, so the address of a commit stands for its own.
type session struct {
	ctx      context.Context
	tx       *sql.Tx
	database string
	// working is the root value of the working set.
	working Hash
	commits map[Hash]Commit

	// versions says where each table that a root has named can be asked for.
	versions map[Hash]version
	// held has, by name, the version of each table that was last read whole.
	held map[string]*servedRows
	// searched names the tables that the server has been asked to search.
	searched map[string]bool
	changes  cache[[2]version, *changes]
}

// version is a table at one revision.
type version struct{ table, revision string }

const workingRevision = "WORKING"

func newSession(ctx context.Context, tx *sql.Tx, database string) *session {
	s := &session{
		ctx: ctx, tx: tx, database: database, commits: map[Hash]Commit{},
		versions: map[Hash]version{}, held: map[string]*servedRows{}, searched: map[string]bool{},
	}
	s.changes.budget = cachedTables
	return s
}

func (s *session) ask(query string, args ...any) (result, error) {
	return ask(s.ctx, s.tx, s.database, query, args...)
}

func (s *session) close() error { return s.tx.Rollback() }

const refsQuery = `
	SELECT CONCAT('` + workingSetPrefix + `', active_branch()), dolt_hashof_db()
	UNION ALL SELECT CONCAT('` + branchPrefix + `', name), hash FROM dolt_branches
	UNION ALL SELECT CONCAT('` + tagPrefix + `', tag_name), tag_hash FROM dolt_tags
	UNION ALL SELECT CONCAT('refs/', name), hash FROM dolt_remote_branches`

func (s *session) open() (*DB, error) {
	r, err := s.ask(refsQuery)
	if err != nil {
		return nil, err
	}
	named := refs{}
	head := ""
	for _, row := range r.rows {
		name := string(row.cell(0))
		if named[name], err = ParseHash(string(row.cell(1))); err != nil {
			return nil, err
		}
		if branch, ok := strings.CutPrefix(name, workingSetPrefix); ok {
			head = branch
			s.working = named[name]
		}
	}
	db := newDB(s, named)
	db.Head = head
	return db, nil
}

// follow has nothing to do, since the refs hold what they lead to.
func (s *session) follow(address Hash, _ messageType) (Hash, error) { return address, nil }

// has denies an earlier working set, and a commit that has not been read.
func (s *session) has(root Hash) bool {
	_, isCommit := s.commits[root]
	return isCommit || root == s.working
}

// commit also reads the nearest ancestors, which are mostly wanted next.
func (s *session) commit(address Hash) (Commit, error) {
	if commit, ok := s.commits[address]; ok {
		return commit, nil
	}
	log, err := s.ask("SELECT * FROM dolt_log(?, '--parents') LIMIT 200", address.String())
	if err != nil {
		return Commit{}, err
	}
	for _, row := range log.rows {
		commit, err := commitInLog(log, row)
		if err != nil {
			return Commit{}, err
		}
		s.commits[commit.Hash] = commit
	}
	if commit, ok := s.commits[address]; ok {
		return commit, nil
	}
	return Commit{}, fmt.Errorf("commit %s: %w", address, ErrNotFound)
}

func commitInLog(log result, row textRow) (Commit, error) {
	hash, err := ParseHash(log.text(row, "commit_hash"))
	if err != nil {
		return Commit{}, err
	}
	commit := Commit{Hash: hash, Root: hash, Message: log.text(row, "message")}
	for text := range strings.FieldsSeq(strings.ReplaceAll(log.text(row, "parents"), ",", " ")) {
		parent, err := ParseHash(text)
		if err != nil {
			return Commit{}, err
		}
		commit.Parents = append(commit.Parents, parent)
	}
	// An earlier Dolt has only the one date, which is the author's.
	commit.AuthorTime, err = parseTime(cmp.Or(log.text(row, "author_date"), log.text(row, "date")))
	return commit, err
}

func (s *session) tablesOf(root Hash) (tables []namedAddress, err error) {
	revision, database := workingRevision, s.database
	if root != s.working {
		revision = root.String()
		database += "/" + revision // The only way to have the hashes of a commit's tables.
	}
	listed, err := ask(s.ctx, s.tx, database, "SHOW FULL TABLES")
	var names []string
	for _, row := range listed.rows {
		if listed.text(row, "Table_type") == "BASE TABLE" {
			names = append(names, string(row.cell(0)))
		}
	}
	if err != nil {
		return nil, err
	}
	if tables, err = s.addresses(database, names); err != nil {
		return nil, err
	}
	for _, table := range tables {
		s.versions[table.address] = cmp.Or(s.versions[table.address], version{string(table.name), revision})
	}
	return tables, nil
}

// addresses leaves out a table that SQL shows although it belongs to another branch.
func (s *session) addresses(database string, names []string) (tables []namedAddress, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	list, args := forEach("dolt_hashof_table(?)", names)
	hashes, err := ask(s.ctx, s.tx, database, "SELECT "+list, args...)
	if errors.Is(err, errNoSuchTable) && len(names) == 1 {
		return nil, nil
	}
	if errors.Is(err, errNoSuchTable) {
		first, firstErr := s.addresses(database, names[:len(names)/2])
		second, secondErr := s.addresses(database, names[len(names)/2:])
		return append(first, second...), cmp.Or(firstErr, secondErr)
	}
	for _, row := range hashes.rows {
		for i, text := range row.texts() {
			address, err := ParseHash(text)
			if err != nil {
				return nil, err
			}
			tables = append(tables, namedAddress{[]byte(names[i]), address})
		}
	}
	return tables, err
}

// pastRefs replays the server's reflog, which lists each move of a ref, the latest first.
func (s *session) pastRefs() iter.Seq2[refs, error] {
	return func(yield func(refs, error) bool) {
		moves, err := s.ask("SELECT ref, commit_hash FROM dolt_reflog()")
		states := []refs{{}}
		for _, move := range slices.Backward(moves.rows) {
			next := maps.Clone(states[len(states)-1])
			if next[string(move.cell(0))], err = ParseHash(string(move.cell(1))); err != nil {
				break
			}
			states = append(states, next)
		}
		for _, state := range slices.Backward(states) {
			if !yield(state, err) {
				return
			}
		}
	}
}
