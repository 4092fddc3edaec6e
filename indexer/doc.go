// Package indexer opens the states of stores for a request.
//
// A Pool serves each request with a Session, which finds its stores and holds them
// until it ends. A Store opens the State that an At means, or the History that leads
// to it. Above this package all stores look alike, whether their beads come from a
// commit, the working file or a database.
//
// Package source reads them, package cache keeps what was read, and package health
// words what is amiss. This one puts those together, and looks after the index for
// the commands index and status and for the hooks.
package indexer
