package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"image/color"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/internal/browsertest"
)

//go:embed testdata/three.html
var threePage []byte

// A scene is drawn once from its PNGs, and once from a file that was made of them.
type scene struct {
	Use  string   `json:"use"`
	PNGs []string `json:"pngs"`
	File string   `json:"file"`
}

// drawAlike fails the test unless three.js draws each scene's file as it does its PNGs, on average within so many levels.
func (s *shell) drawAlike(scenes []scene, slack float64) {
	list, err := json.Marshal(scenes)
	s.must(err)
	s.write("scenes.json", list)
	mux := http.NewServeMux()
	mux.Handle("/three/", http.StripPrefix("/three/", http.FileServer(http.Dir(browsertest.Package(s.T, "three")))))
	mux.Handle("/files/", http.StripPrefix("/files/", http.FileServer(http.Dir("."))))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(threePage) })
	var results []struct {
		Want, Got []byte
		Error     string
	}
	s.must(json.Unmarshal(browsertest.Run(s.T, mux, "/"), &results))
	if len(results) != len(scenes) {
		s.Fatalf("%d of %d scenes were drawn", len(results), len(scenes))
	}
	for i, r := range results {
		var miss, variety float64
		for at := range r.Want {
			miss += math.Abs(float64(r.Got[at])-float64(r.Want[at])) / float64(len(r.Want)*3/4)
			variety += math.Abs(float64(r.Want[at])-float64(r.Want[at%4])) / float64(len(r.Want)*3/4)
		}
		slack := slack
		if strings.HasPrefix(scenes[i].File, "web/") {
			slack *= 1.5 // Basis is compressed twice, and ETC1S has two bits a texel at most
		}
		s.Logf("%s is off by %.2f levels", scenes[i].File, miss)
		if r.Error != "" || miss > slack || variety < 2*slack {
			s.Errorf("%s is off by %.2f levels, in a scene that varies by %.2f %s", scenes[i].File, miss, variety, r.Error)
		}
	}
}

func wave(at int, period float64) uint8 {
	return uint8(128 + 100*math.Sin(2*math.Pi*float64(at)/period))
}

// ripple is a texel of a normal map.
func ripple(x, y int) color.NRGBA {
	nx, ny := 0.6*math.Sin(float64(x)*math.Pi/16), 0.6*math.Sin(float64(y)*math.Pi/8)
	code := func(v float64) uint8 { return uint8(math.Round(127.5 * (v + 1))) }
	return color.NRGBA{code(nx), code(ny), code(math.Sqrt(1 - nx*nx - ny*ny)), 255}
}

func TestThreeJSDrawsOurKTX2AsItDoesThePNG(t *testing.T) {
	s := start(t)
	bricks := func(x, y int) color.NRGBA { return color.NRGBA{wave(x, 64), wave(x, 64)/2 + wave(y, 64)/8, 72, 255} }
	s.paint("art/bricks.png", 64, 64, bricks)
	s.paint("art/small.png", 256, 256, func(x, y int) color.NRGBA { return bricks(x/4, y/4) }) // drawn from a smaller level
	s.paint("art/odd.png", 62, 62, bricks)
	s.paint("art/wall_n.png", 64, 64, ripple)
	s.paint("art/wall_orm.png", 64, 64, func(x, y int) color.NRGBA { return color.NRGBA{255, 64 + wave(x, 64)/2, wave(y, 32), 255} })
	s.paint("art/leaf.png", 64, 64, func(x, y int) color.NRGBA {
		return color.NRGBA{40, wave(y, 64), 30, uint8(min(max(128+60*(24-math.Hypot(float64(x-32), float64(y-32))), 0), 255))}
	})
	s.paint("colour.png", 64, 64, func(x, _ int) color.NRGBA { return grey(wave(x, 64)) })
	s.run(0, "convert colour.png -f l8 -o grey.png")
	s.write("art/grey.png", s.read("grey.png"))
	s.write("art/wall_roughness.png", s.read("grey.png"))
	s.run(0, "convert art/bricks.png -f bgra8 -o bricks.tga")
	s.run(0, "convert bricks.tga -o tga.ktx2")
	s.run(0, "convert art/bricks.png -f rgba16 -o deep.png")
	s.write("art/deep.png", s.read("deep.png"))
	var faces []string
	for face := range 6 {
		faces = append(faces, fmt.Sprintf("sky/%d.png", face))
		s.paint(faces[face], 16, 16, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(40*face + x), 90, uint8(200 - 30*face), 255} })
	}
	scenes := []scene{{"color", []string{"art/bricks.png"}, "tga.ktx2"}}
	for folder, flags := range map[string]string{"plain": "", "auto": "-f auto", "packed": "-f auto --zstd 3", "mobile": "--target mobile", "web": "--target web"} {
		s.run(0, "convert art -t ktx2 -o "+folder+"/ "+flags)
		for name, use := range map[string]string{
			"bricks": "color", "small": "color", "odd": "color", "grey": "color", "deep": "color",
			"leaf": "cutout", "wall_n": "normal", "wall_orm": "data", "wall_roughness": "data",
		} {
			scenes = append(scenes, scene{use, []string{"art/" + name + ".png"}, folder + "/" + name + ".ktx2"})
		}
		if flags != "" { // its loader takes only compressed cubes
			s.run(0, "assemble cube sky/0.png sky/1.png sky/2.png sky/3.png sky/4.png sky/5.png -o "+folder+"/sky.ktx2 "+flags)
			scenes = append(scenes, scene{"cube", faces, folder + "/sky.ktx2"})
		}
	}
	s.drawAlike(scenes, 2.5)
}
