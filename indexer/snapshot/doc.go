// Package snapshot is the index on disk, and the only package that knows Bluge.
//
// # Versions and snapshots
//
// A version is one distinct line of an export, identified by its hash. Each is
// analysed once, given the next number (its Doc) and added to a segment, whose
// file never changes afterwards. A snapshot is the set of versions that one export
// holds, under a key that the caller derives from the export's content. So
// branches, worktrees and past commits share their segments, and comparing two
// exports is comparing two bitmaps.
//
// Nothing that a Snapshot reports depends on how versions are numbered or spread
// over segments, except the Docs themselves. Callers must not order by Doc.
//
// # Files
//
//	lock                     held by the one writer; the system drops it with the process
//	current                  names the generation, and holds the seals of its large segments
//	gen-X/000000000001.snp   Bluge's list of the segments
//	gen-X/ID.seg             a segment: see segment.go
//	gen-X/snapshots/KEY.snap a snapshot: see manifest.go
//	gen-X/NAME.docnote       a note that holds Docs; one of them lists the pinned versions
//
// Any other name is the caller's: see Index.Path.
//
// A generation is one numbering of the versions, and a Bluge index whose
// documents they are. Bluge's index package names, lists and opens the segments,
// through directory.go and appender.go. What Bluge calls a snapshot is our list;
// our snapshots are subsets of its documents. Compaction and rebuilding start
// another generation, under a new random name.
//
// # Order of writing
//
// Every file is written under a temporary name and then renamed. A writer adds
// segments, then the list of them, then snapshots. Killed after the first step it
// leaves files that nothing names, which Tidy removes; after the second, versions
// that the next writer will find and use. A new generation has its list before
// current names it, and the old one goes last. Erase removes snapshots, replaces the
// list, and then writes the other files again; one that it never came to counts as absent.
//
// Readers never wait. One that loses a file to a cleanup starts again, and one
// that needs a new snapshot while another process holds the lock, or when the
// disk refuses, builds it in memory.
//
// # Damage
//
// Every file ends with a checksum. All but large segments are checked by each
// process that uses them, which is why they need no fsync. A large segment is
// synced when written and then has a seal: the stamp of its file. It is checked if
// its stamp is another, and each line read from it is checked against its hash.
// Index.Check finds the rot that leaves a stamp alone.
//
// A bad note, snapshot or list counts as absent. A bad segment makes the method
// that met it panic, and Use turns that into a rebuild. A panic counts as
// damage if it says so, if it is a fault on mapped memory, or if an open segment
// then fails its checksum. Any other is a bug, and Use passes it on.
package snapshot

// Format is the version of everything in the cache, the analysis of text
// included. It is part of the directory's name, so a change starts a new cache.
const Format = 4
