// Package snapshot is the index on disk, and the only package that knows Bluge.
//
// # Versions and snapshots
//
// A version is one distinct line of an export, identified by its hash. Each is
// analysed once, given the next number (its Doc) and added to a segment, which
// never changes afterwards. A snapshot is the set of versions that one export
// holds, under a key that the caller derives from the export's content. So
// branches, worktrees and past commits share their segments, and comparing two
// exports is comparing two bitmaps.
//
// Nothing that a Snapshot reports depends on how versions are numbered or spread
// over segments, except the Docs themselves. Callers must not order by Doc.
//
// # Files
//
//	lock            held by the one writer; the system drops it with the process
//	NAME.turn       locks by which the caller's background processes take turns
//	manifest        the generation's name, and its segments in order
//	NAME.note       small records of the caller's, which hold no Docs
//	GEN/NAME.seg    a segment: see segment.go
//	GEN/KEY.snap    a snapshot: see record.go
//	GEN/NAME.docnote   a note that holds Docs
//
// A generation is one numbering of the versions. Compaction and rebuilding start
// another, under a new random name.
//
// # Order of writing
//
// Every file is written under a temporary name and then renamed. A writer adds
// segments, then the manifest that lists them, then snapshots. Killed after the
// first step it leaves files that nothing names, which Tidy removes; after the
// second, versions that the next writer will find and use. A new generation is
// complete before its manifest replaces the old one, and the old files go last.
//
// Readers take no lock. One that loses a file to a cleanup starts again, and one
// that needs a new snapshot while another process holds the lock, or when the
// disk refuses, builds it in memory.
//
// # Damage
//
// Every file has a checksum. All but large segments are checked each time they
// are opened, which is why they need no fsync. A large segment is synced when
// written and checked whenever its stamp is not the recorded one, and each line
// read from it is checked against its hash. A bad note or snapshot counts as
// absent. A bad segment makes the method that met it panic, and Index.Use turns
// that, like any fault on mapped memory, into a rebuild.
package snapshot

// Format is the version of everything in the cache, the analysis of text
// included. It is part of the directory's name, so a change starts a new cache.
const Format = 2
