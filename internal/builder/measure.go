package builder

import (
	"context"
	"sync"

	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/report"
)

// Measure returns a row of the report for each output that is converted. failures holds the
// errors of the run, by output.
func (b *Build) Measure(ctx context.Context, failures map[string]error, advance func(int64)) (rows []report.Row) {
	var mu sync.Mutex
	b.eachSource(ctx, func(ctx context.Context, jobs []batch.Job) {
		open := (&sources{shared: true}).opener(ctx)
		for _, job := range jobs {
			if treatment := b.Treatments[job.Output]; treatment != nil && !treatment.Copy {
				row := report.Measure(ctx, b.conversionOf(job, open), failures[job.Output])
				row.Target = treatment.Target.Name
				mu.Lock()
				rows = append(rows, row)
				mu.Unlock()
			}
			advance(job.Weight())
		}
	})
	return rows
}
