#!/bin/sh
# Builds d3dx9tex.dll and d3dx11tex.dll with their import libraries, and drop-in/d3dx9_24.dll to
# d3dx9_43.dll. It needs mingw-w64.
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
# invalidptr=0 keeps a caller's bad pointer from ending the process before it can fault, and so give E_FAIL.
compile() {
	go build -buildmode=c-archive -o "$work/$1.a" \
		-ldflags='-s -w -X runtime.godebugDefault=fips140=off,asyncpreemptoff=1,invalidptr=0' "./cmd/$1"
	"$NM" -g "$work/$1.a" | grep -e ' U ' -e __wrap_ >"$work/symbols"
	for wrapped in $(sed -n "s/.* T ${underscore}__wrap_//p" "$work/symbols"); do
		if ! grep -q " U $underscore$wrapped\$" "$work/symbols"; then
			echo "$0: the runtime of $(go env GOVERSION) does not call $wrapped, so internal/guest/runtime_windows.c must be revised for it" >&2
			exit 1
		fi
		echo "-Wl,--wrap=$wrapped"
	done >"$work/$1.options"
}

link() { $CC -shared -s -static-libgcc -Wl,--kill-at,--dynamicbase,--nxcompat,--no-insert-timestamp "$@"; }

# link_go NAME ARGUMENT... links a compiled command too.
link_go() {
	compiled=$work/$1
	shift
	link "$@" @"$compiled.options" -Wl,--whole-archive "$compiled.a" -Wl,--no-whole-archive
}

for name in d3dx9tex d3dx11tex; do
	compile $name
	sed "$undecorate" "cmd/$name/$name.def" >"$out/$name.def"
	link_go $name -o "$out/$name.dll" "$out/$name.def"
	(cd "$out" && "$DLLTOOL" --kill-at --input-def $name.def --output-lib lib$name.a)
done
cp cmd/d3dx11tex/d3dx11tex.h "$out"

# Drop-in. What each version exports is read from mingw-w64's import library. Ordinals follow the names' order.
mkdir -p "$out/drop-in"
$CC -O2 -Wall -Iinternal/guest -c -o "$work/find.o" cmd/d3dx9tex/dropin/find.c
for version in $(seq 24 43); do
	"$NM" -g "$($CC -print-file-name="libd3dx9_$version.a")" >"$work/symbols"
	sed -n "s/.* T $underscore\(D3DX[^@]*\)\(.*\)/\1 \1\2/p" "$work/symbols" | sort |
		awk -v u="$underscore" -v linked=$((version == 43)) -v def="$work/drop-in.def" '
			BEGIN { print "EXPORTS" >def }
			NR == FNR { texture[$1] = 1; next }
			{
				print $1 "=export_" $1, "@" FNR >def
				print "export", u "export_" $1 ",", $1 ",", ($2 in texture) ",", linked && $2 in texture ? u $2 : 0
			}' "$out/d3dx9tex.def" - >"$work/list.inc"
	set -- -o "$out/drop-in/d3dx9_$version.dll" -DVERSION="$version" -I"$work" cmd/d3dx9tex/dropin/exports.S "$work/drop-in.def" "$work/find.o"
	if [ "$version" = 43 ]; then link_go d3dx9tex "$@"; else link "$@"; fi
done
