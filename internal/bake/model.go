package bake

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/internal/gltf"
	"github.com/texkiln/texkiln/recipe"
)

// TakesModels reports whether a folder's glTF models are among the inputs of some options.
func TakesModels(opts texkiln.Options) bool { return opts.Target == recipe.Web }

// WithModelFiles gives a model's job the other files that it is made of, so that a change to one is seen.
func WithModelFiles(job batch.Job) batch.Job {
	if job.Err != nil || !gltf.IsModel(job.Input) {
		return job
	}
	var paths []string
	if paths, job.Err = gltf.Files(job.Input); job.Err != nil {
		return job
	}
	for _, path := range paths {
		stamp, _ := filestamp.Of(path) // converting will report any failure
		job.Parts = append(job.Parts, batch.Part{Path: path, Stamp: stamp})
	}
	return job
}

// IsModel reports whether the conversion is of a glTF model.
func (c *Conversion) IsModel() bool { return c.Assembly.What == Alone && gltf.IsModel(c.Inputs[0]) }

func (c *Conversion) model(ctx context.Context, predict bool) (fill func(io.Writer) error, err error) {
	job := WithModelFiles(batch.Job{Input: c.Inputs[0]}.Restamped())
	model, err := gltf.Open(job.Input)
	if err == nil {
		asText := strings.EqualFold(filepath.Ext(c.Output), gltf.Text)
		c.Images, fill, err = model.Convert(ctx, gltf.Settings{Options: c.Options, File: c.File, Binary: !asText, Predict: predict})
	}
	if job.Changed() {
		err = ErrChanged
	}
	return fill, InFile(job.Input, err)
}

// DescribeImages sums up what became of a model's images.
func DescribeImages(images []gltf.Image) string {
	converted := 0
	for _, image := range images {
		if image.Left == "" {
			converted++
		}
	}
	return fmt.Sprintf("%d of %d images compressed", converted, len(images))
}
