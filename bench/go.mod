module github.com/texkiln/texkiln/bench

go 1.26.0

require github.com/texkiln/texkiln v0.0.0

require (
	github.com/KimMachineGun/automemlimit v1.0.2 // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/pbnjay/memory v0.0.0-20210728143218-7b4eea64cf58 // indirect
	golang.org/x/image v0.48.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/texkiln/texkiln => ../
