package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/indexer/doltbeads"
	"bd-explore/internal/bdcli"
	"bd-explore/internal/checked"
	"bd-explore/internal/dolt"
)

// routing holds the settings that send `bd list` to another store, by key.
type routing map[string]string

func routingKeys() []string {
	return []string{
		"routing.mode", "routing.default", "routing.maintainer", "routing.contributor",
		"contributor.auto_route", "contributor.planning_repo", // older names for the mode and the contributor's store
	}
}

// Listed returns the store whose beads `bd list` and `bd ready` show here.
// Usually that is s. Where bd routes them, as it does in a fork, it is another
// store with Via and Project set, which is closed with s. `bd show` looks in s
// first, and `bd export` reads only s.
//
// Some of the settings are in the database. doltCache is the cacheDir of its [dolt.Place].
func (s *Store) Listed(ctx context.Context, doltCache string) (*Store, error) {
	db, _ := s.Database() // its error is for whoever reads the database
	if db == nil || db.Proxied {
		return s, nil // bd does not route there
	}
	user := s.user()
	defer user.close()
	settings, err := s.routing(ctx, db, user.statedRole(), doltCache)
	if err != nil {
		return nil, fmt.Errorf("cannot tell whether bd lists another store's beads here: %w", err)
	}

	path := settings["routing.default"]
	via := "routing.default sends `bd list` there"
	if settings.byRole() {
		role := user.role(ctx)
		if ofRole := settings.storeOf(role); ofRole != "" {
			path = ofRole
			via = fmt.Sprintf("routing.%s sends a %[1]s's `bd list` there", role)
		}
	}
	if path == "" || path == "." {
		return s, nil
	}

	f := finder{env: s.env}
	dir := filepath.Join(f.env.Abs(s.workDir, path), dirName)
	listed, err := f.linked(dir)
	if err != nil {
		return nil, fmt.Errorf("%w, though %s; `bd create` starts one", err, via)
	}
	if listed.CacheKey() == s.CacheKey() {
		return listed.moveTo(s), nil
	}
	listed.Via = via
	listed.Project = s
	return s.adopt(listed), nil
}

func (r routing) byRole() bool {
	return r["routing.mode"] == "auto" || r["routing.mode"] == "" && r["contributor.auto_route"] == "true"
}

func (r routing) storeOf(role string) string {
	if role == maintainer {
		return r["routing.maintainer"]
	}
	return cmp.Or(r["routing.contributor"], r["contributor.planning_repo"])
}

// routing gathers the settings from YAML and, beneath that, from the database's config table.
func (s *Store) routing(ctx context.Context, db *Database, statedRole, doltCache string) (routing, error) {
	c := s.home().config()
	inYAML := slices.ContainsFunc(routingKeys(), func(key string) bool { return c.get(key) != "" })
	table, err := routingInDatabase(ctx, db, doltCache)
	// bd is slow, so it is asked only if a file suggests that there is routing.
	if err != nil && (inYAML || statedRole == contributor) {
		if table, err = s.routingFromBd(ctx, db); err != nil {
			return nil, err
		}
	}
	settings := routing{}
	for _, key := range routingKeys() {
		settings[key] = cmp.Or(strings.TrimSpace(c.get(key)), strings.TrimSpace(table[key]))
	}
	return settings, nil
}

// routingInDatabase opens the database only if it has been written to since the last time.
func routingInDatabase(ctx context.Context, db *Database, doltCache string) (routing, error) {
	place, err := db.Place(ctx)
	if err != nil {
		return nil, err
	}
	fingerprint, err := place.Fingerprint(ctx)
	if err != nil {
		return nil, err
	}
	var known struct {
		Fingerprint string
		Table       routing
	}
	path := filepath.Join(doltCache, "routing")
	hasCache := doltCache != "" && isDir(filepath.Dir(doltCache)) // a look at a store starts none
	if hasCache && json.Unmarshal(checked.Read(path), &known) == nil && known.Fingerprint == fingerprint {
		return known.Table, nil
	}
	known.Fingerprint = fingerprint
	if known.Table, err = readRouting(ctx, place, doltCache); err != nil || !hasCache {
		return known.Table, err
	}
	encoded, _ := json.Marshal(known) // strings always encode
	_ = checked.Write(path, encoded)  // without it, the next time is only slower
	return known.Table, nil
}

func readRouting(ctx context.Context, place dolt.Place, doltCache string) (routing, error) {
	db, err := place.Open(ctx, doltCache)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	root, err := db.WorkingRoot(db.Head)
	if err != nil {
		return nil, err
	}
	return doltbeads.New(db).Config(root, routingKeys())
}

func (s *Store) routingFromBd(ctx context.Context, db *Database) (routing, error) {
	bd, err := db.Bd(s.env)
	if err != nil {
		return nil, err
	}
	out, err := bd.At(db.Dir).Run(ctx, "config", "list", "--json", bdcli.Dolt.ReadOnly())
	if err != nil {
		return nil, err
	}
	var values map[string]json.RawMessage // not all are strings
	if err := json.Unmarshal(out, &values); err != nil {
		return nil, fmt.Errorf("read bd's settings: %w", err)
	}
	table := routing{}
	for _, key := range routingKeys() {
		var value string
		_ = json.Unmarshal(values[key], &value) // a key that is not set stays empty
		table[key] = value
	}
	return table, nil
}
