package texkiln

import (
	"context"

	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// Predict describes what [Convert] would make, and sends the report, without making it.
// It reads only as much of src as the choices need, and so may miss damage to the rest.
// A reader cannot be converted afterwards.
func Predict(ctx context.Context, src texture.Source, opts Options) (texture.Desc, error) {
	plan, err := opts.plan(work.Share(ctx, opts.Threads), src)
	if err != nil {
		return texture.Desc{}, err
	}
	opts.report(src, plan)
	return plan.Out, nil
}
