package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/gltf"
)

// An imageRecord is the JSON form of what became of one of a model's images.
type imageRecord struct {
	Name string `json:"name"`
	Left string `json:"left,omitempty"`
	*shape
	Kind        string `json:"kind,omitempty"`
	BytesBefore int    `json:"bytes_before"`
	Bytes       int    `json:"bytes,omitempty"`
}

// tellOfModel adds a model's images to its record, warns of those that were left, and returns its line.
func (l *convertLog) tellOfModel(record *convertRecord, job batch.Job, images []gltf.Image) string {
	var before, after int64
	for _, image := range images {
		r := imageRecord{Name: image.Name, Left: image.Left, BytesBefore: image.Before, Bytes: image.After}
		if image.Left == "" {
			r.shape, r.Kind = shapeOf(image.Stored), image.Report.Kind.String()
		} else {
			record.Warnings = append(record.Warnings, l.warning(job.Input, image.Name+" is left as it was, since "+image.Left))
		}
		for _, warning := range image.Report.Warnings {
			record.Warnings = append(record.Warnings, l.warning(job.Input, image.Name+": "+warning.Text))
		}
		record.Images, before, after = append(record.Images, r), before+int64(image.Before), after+int64(image.After)
	}
	line := fmt.Sprintf("%s -> %s", job.Input, job.Output)
	if len(images) > 0 {
		line += ": " + bake.DescribeImages(images)
	}
	if len(images) > 0 && !l.dryRun {
		line += fmt.Sprintf("; %s -> %s", byteSize(before), byteSize(after))
	}
	return line
}
