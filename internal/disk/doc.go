// Package disk reads, replaces and removes files that other processes use too.
//
// On Unix it is package os. On Windows a file that package os has open can be
// neither renamed nor removed, so a question could make git, Dolt, bd or another
// question fail. Whatever reads a file or renames over one therefore comes here.
//
// Two limits of Windows remain. A mapped file cannot be removed. And the classic
// rename, which bd uses, cannot replace a file that is open in any way; Stream
// keeps that moment short.
package disk
