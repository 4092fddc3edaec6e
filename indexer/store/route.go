package store

import "strings"

// Route returns the link that routes.jsonl has for an id: that of its longest
// prefix. It may lead back to s, or to no store.
func (s *Store) Route(id string) (route Link, found bool) {
	for _, link := range s.home().routes() {
		if len(link.Prefix) > len(route.Prefix) && strings.HasPrefix(id, link.Prefix) {
			route = link
		}
	}
	route.finder = s.linkFinder()
	return route, route.Prefix != ""
}

// ExternalProject returns the link that external_projects has under a name.
func (s *Store) ExternalProject(name string) (Link, bool) {
	f := s.linkFinder()
	for _, link := range s.home().configuredLinks(f) {
		if link.Project != "" && strings.EqualFold(link.Project, name) {
			link.finder = f
			return link, true
		}
	}
	return Link{}, false
}

// linkFinder opens the stores that s names. Each has a database of its own,
// whichever one the environment picks here.
func (s *Store) linkFinder() finder { return finder{env: s.env.Without(databaseVariable)} }
