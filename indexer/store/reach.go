package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/valyala/fastjson"
)

const routesFile = "routes.jsonl"

// A Link is another store that a store names.
type Link struct {
	Prefix  string // for a route, how its ids start: "glz-"
	Project string // for an external project, its name in lower case
	Dir     string // the store's .beads directory; with Err, where it was looked for
	Why     string // what names it: "routes.jsonl sends glz- there"
	Err     error  // why the link leads to no store

	finder finder
}

// Open returns the store that l leads to. The caller closes it.
func (l Link) Open() (*Store, error) {
	if l.Err != nil {
		return nil, l.Err
	}
	return l.finder.linked(l.Dir)
}

// linked opens a .beads that a store's settings name. They may come from
// anyone's commit, so nothing else will do: no lone file, and no search upward.
func (f finder) linked(dir string) (*Store, error) {
	s := f.at(dir)
	switch {
	case s == nil:
		return nil, fmt.Errorf("%w at %s", ErrNotFound, dir)
	case s.refused != nil:
		return nil, errors.Join(s.refused, s.Close())
	}
	return s, nil
}

// Reach returns the stores that routes.jsonl, repos.additional and
// external_projects name, in that order and without s itself. A store that is
// named twice has two links. Like bd, it looks for no routes above the store.
func (s *Store) Reach() []Link {
	home := s.home()
	f := s.linkFinder()
	links := append(home.routes(), home.configuredLinks(f)...)

	var reach []Link
	for _, link := range links {
		link.finder = f
		other, err := link.Open()
		if err != nil {
			link.Err = err
			reach = append(reach, link)
			continue
		}
		link.Dir = other.Dir
		if other.CacheKey() != s.CacheKey() {
			reach = append(reach, link)
		}
		_ = other.Close() // only read
	}
	return reach
}

// routes reads routes.jsonl, where the first line with a prefix decides.
func (s *Store) routes() []Link {
	var links []Link
	routed := map[string]bool{}
	for number, line := range settingLines(s.readFile(routesFile)) {
		route, _ := fastjson.Parse(line) // a line that does not parse has neither field
		prefix := string(route.GetStringBytes("prefix"))
		path := string(route.GetStringBytes("path"))
		switch {
		case prefix == "" || path == "":
			links = append(links, Link{
				Why: fmt.Sprintf("line %d of %s", number, routesFile),
				Err: errors.New(`a route is a JSON object with a "prefix" and a "path"`),
			})
		case !routed[prefix]:
			routed[prefix] = true
			links = append(links, Link{
				Prefix: prefix,
				Dir:    filepath.Join(s.Root(), path, dirName), // to bd, even /a is relative
				Why:    fmt.Sprintf("%s sends %s there", routesFile, prefix),
			})
		}
	}
	return links
}

// configuredLinks returns the links of repos.additional and external_projects.
func (s *Store) configuredLinks(f finder) []Link {
	to := func(path, why string) Link {
		if strings.Contains(path, "://") {
			return Link{Dir: path, Why: why, Err: errors.New("only a store on this machine can be read")}
		}
		return Link{Dir: filepath.Join(f.env.Abs(s.Root(), path), dirName), Why: why}
	}
	var links []Link
	yaml := s.config().yaml
	for _, path := range yaml.list("repos.additional") {
		links = append(links, to(path, "repos.additional lists it"))
	}
	for _, project := range yaml.names("external_projects") {
		link := to(yaml.get("external_projects."+project), "external_projects calls it "+project)
		link.Project = project
		links = append(links, link)
	}
	return links
}
