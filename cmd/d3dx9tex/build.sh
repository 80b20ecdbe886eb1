#!/bin/sh
# Builds d3dx9tex.dll and d3dx11tex.dll, with their import libraries. It needs mingw-w64.
# Usage: build.sh amd64|386 FOLDER. CC, DLLTOOL and NM may name other tools.
set -eu
case ${1-}:$# in
amd64:2) target=x86_64-w64-mingw32 undecorate='s/@[0-9]*$//' underscore= ;;
386:2) target=i686-w64-mingw32 undecorate= underscore=_ ;;
*) echo "usage: $0 amd64|386 FOLDER" >&2; exit 2 ;;
esac
: "${CC:=$target-gcc}" "${DLLTOOL:=$target-dlltool}" "${NM:=$target-nm}"
mkdir -p "$2"
out=$(cd "$2" && pwd)
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

export CC CGO_ENABLED=1 GOOS=windows GOARCH="$1" LC_ALL=C
# Later versions of Go's cryptography hold a buffer of 32 MiB. The DLLs need only its random numbers.
export GOFIPS140=v1.0.0
# Go's cache does not see a change to the headers of another package.
CGO_CPPFLAGS="${CGO_CPPFLAGS-} -DGUEST_HEADERS=$(cat internal/guest/*.h | cksum | cut -d' ' -f1)"
export CGO_CPPFLAGS

# compile NAME makes an archive of a command, and the options that link its runtime to the stand-ins of internal/guest.
compile() {
	go build -buildmode=c-archive -o "$work/$1.a" \
		-ldflags='-s -w -X runtime.godebugDefault=fips140=off,asyncpreemptoff=1' "./cmd/$1"
	"$NM" -g "$work/$1.a" | grep -e ' U ' -e __wrap_ >"$work/symbols"
	for wrapped in $(sed -n "s/.* T ${underscore}__wrap_//p" "$work/symbols"); do
		if ! grep -q " U $underscore$wrapped\$" "$work/symbols"; then
			echo "$0: the runtime of $(go env GOVERSION) does not call $wrapped, so internal/guest/runtime_windows.c must be revised for it" >&2
			exit 1
		fi
		echo "-Wl,--wrap=$wrapped"
	done >"$work/$1.options"
}

# link DLL EXPORTS NAME [FILE...] links a compiled command.
link() {
	dll=$1 exports=$2 compiled=$work/$3
	shift 3
	$CC -shared -s -static-libgcc -Wl,--kill-at,--dynamicbase,--nxcompat,--no-insert-timestamp -o "$dll" "$exports" "$@" \
		@"$compiled.options" -Wl,--whole-archive "$compiled.a" -Wl,--no-whole-archive
}

for name in d3dx9tex d3dx11tex; do
	[ -e "cmd/$name/$name.def" ] || continue
	compile $name
	sed "$undecorate" "cmd/$name/$name.def" >"$out/$name.def"
	link "$out/$name.dll" "$out/$name.def" $name
	(cd "$out" && "$DLLTOOL" --kill-at --input-def $name.def --output-lib lib$name.a)
	[ ! -e "cmd/$name/$name.h" ] || cp "cmd/$name/$name.h" "$out"
done
