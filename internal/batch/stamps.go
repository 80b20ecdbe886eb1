package batch

import (
	"context"

	"github.com/texkiln/texkiln/internal/work"
)

// stampEach calls stamp for each job, on all cores if there are many: asking the system about
// each file is most of a run that has nothing to do.
func stampEach(jobs []Job, stamp func(*Job)) {
	const chunk = 512
	threads := 0
	if len(jobs) <= chunk {
		threads = 1
	}
	_ = work.Each(context.Background(), threads, (len(jobs)+chunk-1)/chunk, func(_ *work.Worker, i int) error {
		for at := i * chunk; at < min((i+1)*chunk, len(jobs)); at++ {
			stamp(&jobs[at])
		}
		return nil
	})
}
