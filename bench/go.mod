module github.com/texkiln/texkiln/bench

go 1.26.0

require github.com/texkiln/texkiln v0.0.0

require (
	github.com/klauspost/compress v1.21.0 // indirect
	golang.org/x/image v0.48.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/texkiln/texkiln => ../
