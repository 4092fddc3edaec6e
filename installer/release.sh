#!/bin/sh
# Builds release archives and their checksums.
#
#   installer/release.sh VERSION [OS/ARCH...]
#
# They go to dist/, or to $DIST. Needs Go, tar, zip, and sha256sum or shasum.
set -eu

version=${1:?usage: installer/release.sh VERSION [OS/ARCH...]}
version=${version#v}
shift
case $version in
'' | *[!0-9A-Za-z.+-]*)
	echo "release.sh: \"$version\" is not a version such as 0.2.0" >&2
	exit 2
	;;
esac
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
mkdir -p "${DIST:=$root/dist}"
dist=$(CDPATH='' cd -- "$DIST" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' HUP INT TERM
cd "$root"

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=bd-explore_${version}_${os}_$arch
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath \
		-ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/bd-explore
	cp -R README.md CHANGELOG.md LICENSE docs "$stage/$name"
	if [ "$os" = windows ]; then
		archive=$dist/$name.zip
		rm -f "$archive"
		(cd "$stage" && zip -qrX "$archive" "$name")
	else
		archive=$dist/$name.tar.gz
		cp install.sh "$stage/$name"
		tar -C "$stage" -czf "$archive" "$name"
	fi
	echo "$archive"
done

cd "$dist"
if command -v sha256sum >/dev/null; then
	sha256sum "bd-explore_${version}_"* >SHA256SUMS
else
	shasum -a 256 "bd-explore_${version}_"* >SHA256SUMS
fi
echo "$dist/SHA256SUMS"
