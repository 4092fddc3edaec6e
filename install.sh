#!/bin/sh
# Installs bd-explore for one user, from a release archive or from a clone.
set -eu

usage() {
	cat <<-'END'
		Usage: ./install.sh [--uninstall] [FLAG...]

		Puts bd-explore in ~/.local/bin (or $BIN_DIR), then sets up your agents.
		With --uninstall, undoes the set-up and removes the program and its index.
		Other flags, such as --yes, --dry-run and --targets, go to `bd-explore install`
		or `bd-explore uninstall`.
	END
}

die() {
	echo "install.sh: $*" >&2
	exit 1
}

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
bin=${BIN_DIR:-$HOME/.local/bin}
case $bin in /*) ;; *) bin=$PWD/$bin ;; esac
program=$bin/bd-explore
cache=${XDG_CACHE_HOME:-$HOME/.cache}
made=$bin/.bd-explore-dirs # the directories that exist only for our sake

action=install dry_run=false agreed=false partial=false
for arg; do
	shift
	case $arg in
	-h | --help) usage && exit ;;
	-u | --uninstall | uninstall) action=uninstall && continue ;;
	--dry-run) dry_run=true ;;
	-y | --yes) agreed=true ;;
	-t* | --targets* | -l* | --location*) partial=true ;;
	esac
	set -- "$@" "$arg"
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

# Sets $fresh to this directory's program: the archive's, or one built now.
prepare() {
	if [ -f "$here/go.mod" ]; then
		command -v go >/dev/null || die "building from a clone needs Go; install it, or use a release archive"
		echo "Building bd-explore..."
		fresh=$scratch/bd-explore
		version=$(git -C "$here" describe --tags --dirty 2>/dev/null) || version=
		(cd "$here" && CGO_ENABLED=0 go build -trimpath -o "$fresh" \
			-ldflags "-s -w${version:+ -X main.version=${version#v}}" ./cmd/bd-explore)
	else
		fresh=$here/bd-explore
		[ -f "$fresh" ] || die "found neither the program nor its source in $here"
	fi
	"$fresh" --version >/dev/null || die "$fresh does not run here; is the archive for this system?"
}

# Prints a path and each of its parents, for as long as they do not exist.
missing() {
	[ -e "$1" ] || { printf '%s\n' "$1" && missing "$(dirname -- "$1")"; }
}

install() {
	prepare
	if $dry_run; then
		echo "Would install $program."
		"$fresh" install "$@"
		return
	fi
	new_dirs=$(missing "$cache" && missing "$bin")
	mkdir -p "$bin"
	[ -z "$new_dirs" ] || printf '%s\n' "$new_dirs" >>"$made"
	# By rename, since a running MCP server may hold the old file open.
	cp "$fresh" "$program.new"
	chmod 755 "$program.new"
	mv -f "$program.new" "$program"
	echo "Installed $program."
	case :$PATH: in
	*:"$bin":*) ;;
	*) echo "$bin is not on your PATH. Add to your shell's profile: export PATH=\"$bin:\$PATH\"" ;;
	esac
	if $agreed || [ -t 0 ]; then
		"$program" install "$@"
	else
		echo "No terminal to ask on. To set up your agents, run: bd-explore install"
	fi
}

uninstall() {
	# A script of that name is the Python program's launcher, which takes other flags.
	if [ -x "$program" ] && [ "$(head -c 2 "$program")" != '#!' ]; then
		fresh=$program
	else
		prepare
	fi
	# This fails if the user says no, or if some setting still needs the program.
	"$fresh" uninstall "$@"
	if $partial; then
		echo "Kept $program, which other settings may name. Plain --uninstall removes it."
		return
	fi
	if $dry_run; then
		echo "Would remove $program and its index."
		return
	fi
	new_dirs=$(sort -ru "$made" 2>/dev/null) || new_dirs=
	rm -f "$program" "$made"
	rm -rf "$cache/bd-explore"
	printf '%s\n' "$new_dirs" | while IFS= read -r dir; do rmdir "$dir" 2>/dev/null || true; done
	echo "Removed $program."
}

$action "$@"
