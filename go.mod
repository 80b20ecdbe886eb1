module github.com/texkiln/texkiln

go 1.26.0

require (
	github.com/ebitengine/purego v0.11.3
	github.com/klauspost/compress v1.21.0
	github.com/schollz/progressbar/v3 v3.14.6 // later versions link net/http, which slows every start by a fifth
	github.com/spf13/cobra v1.10.2
	github.com/spf13/pflag v1.0.9
	golang.org/x/image v0.48.0
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.50.0
	golang.org/x/term v0.44.0
)

require (
	github.com/KimMachineGun/automemlimit v1.0.2
	github.com/bmatcuk/doublestar/v4 v4.10.9
	github.com/fsnotify/fsnotify v1.10.1
	github.com/pbnjay/memory v0.0.0-20210728143218-7b4eea64cf58
	github.com/pelletier/go-toml/v2 v2.4.3
	github.com/zeebo/blake3 v0.3.0
	golang.org/x/text v0.45.0
)

require (
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/mitchellh/colorstring v0.0.0-20190213212951-d06e56a500db // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
)
