package gitrepo

import (
	"os"
	"path/filepath"
	"strings"
)

// RevisionStamp returns a text that changes whenever rev may name another commit, or
// none, unless the Ancestry changes too. It reads no object and starts no process. It is ""
// unless rev is a ref or a hash, followed by any number of ~N and ^N.
func (r *Repo) RevisionStamp(rev string) string {
	name, _, isSimple := cutSimple(rev)
	if !isSimple {
		return ""
	}
	ref, err := r.native.ref(name)
	hash := strings.ToLower(name)
	isHash := len(hash) >= 4 && isHex(hash)
	if err != nil || ref.id == "" && !isHash {
		return ""
	}
	// An object comes or goes with a pack, or with a file of its own.
	parts := []string{string(ref.id)}
	for _, objects := range withAlternates(nil, r.native.objects()) {
		parts = appendNames(parts, filepath.Join(objects, "pack"), "")
		if isHash {
			parts = appendNames(parts, filepath.Join(objects, hash[:2]), hash[2:])
		}
	}
	return strings.Join(parts, " ") + "\n"
}

// appendNames appends those in a directory that start with prefix.
func appendNames(names []string, dir, prefix string) []string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			names = append(names, entry.Name())
		}
	}
	return names
}
