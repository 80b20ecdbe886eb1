// Package basistest has Basis Universal's own transcoder, from npm's three, read files for tests and benchmarks.
package basistest

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

//go:embed transcode.js
var script string

// numbers are the transcoder's for the formats that it makes.
var numbers = map[pixel.Format]string{
	pixel.ETC1: "0", pixel.ETC2RGBA: "1", pixel.BC1: "2", pixel.BC3: "3", pixel.BC7: "7", pixel.ASTC4x4: "10", pixel.RGBA8: "13",
}

// A Transcoder is the folder that holds it.
type Transcoder string

// Find looks for it on NODE_PATH.
func Find() (Transcoder, error) {
	for _, dir := range filepath.SplitList(os.Getenv("NODE_PATH")) {
		dir = filepath.Join(dir, "three", "examples", "jsm", "libs", "basis")
		if _, err := os.Stat(dir); err == nil {
			_, err = exec.LookPath("node")
			return Transcoder(dir), err
		}
	}
	return "", errors.New("the npm package three is not on NODE_PATH")
}

// Read returns a .ktx2 or .basis file, which has the shape of d, in each of some formats.
func (t Transcoder) Read(path string, d texture.Desc, formats ...pixel.Format) (map[pixel.Format]*texture.Texture, error) {
	var complaints strings.Builder
	node := exec.Command("node", "-", string(t), path)
	node.Stdin, node.Stderr = strings.NewReader(script), &complaints
	for _, f := range formats {
		node.Args = append(node.Args, numbers[f])
	}
	data, err := node.Output()
	if err != nil {
		return nil, fmt.Errorf("transcoding %s: %w: %s", path, err, &complaints)
	}
	all := map[pixel.Format]*texture.Texture{}
	for _, d.Format = range formats {
		if d.Bytes() > int64(len(data)) {
			return nil, fmt.Errorf("the transcoder finds less than %v in %s", d, path)
		}
		all[d.Format], data = &texture.Texture{Desc: d, Data: data[:d.Bytes()]}, data[d.Bytes():]
	}
	if len(data) > 0 {
		return nil, fmt.Errorf("the transcoder finds more than %v in %s", d, path)
	}
	return all, nil
}
