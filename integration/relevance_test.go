package integration

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// The store and the questions were written for this test, and the answers are
// model-labelled. It guards against a broken ranking; it is too small to tune on.
func TestRelevance(t *testing.T) {
	t.Parallel()
	export, err := os.ReadFile("testdata/relevance.jsonl")
	check(t, err)
	s := stocked(t, export)
	questions := []struct{ question, id, answer string }{
		{"why were portrait photos rotated", "ph-1", "EXIF orientation"},
		{"do shared links leak gps", "ph-2", "GPS position"},
		{"413 when uploading a big video", "ph-3", "resumable chunks"},
		{"what is left to do for resuming uploads on android", "ph-4", "forgets the offset"},
		{"worker killed, exit 137", "ph-5", "reduced scale"},
		{"decode image memory", "ph-5", "whole bitmap"},
		{"blury thumbnials", "ph-6", "srcset"},
		{"why did we not use rabbitmq for the queue", "ph-7", "one more service"},
		{"duplicate digest emails after release", "ph-8", "SIGTERM"},
		{"our mail goes to the spam folder", "ph-10", "DKIM"},
		{"session keeps expiring with two tabs", "ph-11", "refresh token"},
		{"web authn", "ph-12", "recovery codes"},
		{"limiter.go", "ph-13", "Token bucket"},
		{"how did we fix slow scrolling in the timeline", "ph-14", "Keyset pagination"},
		{"timezone wrong day", "ph-15", "groups by UTC"},
		{"deploy hangs building an index", "ph-16", "CONCURRENTLY"},
		{"find copies of the same picture", "ph-17", "perceptual hash"},
		{"--exclude-caches", "ph-18", "CACHEDIR.TAG"},
		{"where will originals be stored", "ph-19", "S3 bucket"},
		{"slide show 403", "ph-20", "fifteen minutes"},
		{"album order test fails sometimes", "ph-21", "sort was unstable"},
		{"screen reader focus", "ph-22", "inside the dialog"},
		{"heic broken in docker", "ph-23", "libheif"},
		{"space not freed after deleting an album", "ph-24", "bin is emptied"},
	}
	reciprocal, shown := 0.0, 0
	for _, q := range questions {
		rank := slices.Index(s.ids("--", q.question), q.id) + 1
		if rank == 0 {
			t.Errorf("%q does not find %s", q.question, q.id)
			continue
		}
		reciprocal += 1 / float64(rank)
		text := s.text("--budget", "700", "--", q.question)
		if strings.Contains(text, q.answer) {
			shown++
		}
		if rank > 1 || !strings.Contains(text, q.answer) {
			t.Logf("%q: %s is hit %d; in 700 characters:\n%s", q.question, q.id, rank, text)
		}
	}
	mrr := reciprocal / float64(len(questions))
	t.Logf("mean reciprocal rank %.3f; %d of %d answers shown in 700 characters", mrr, shown, len(questions))
	if mrr < 0.9 || shown < len(questions)*5/6 {
		t.Error("want a mean reciprocal rank of 0.9, and five answers in six shown")
	}

	for _, question := range []string{"how do we bill customers in euros by invoice", "terraform state lock on azure", "translate the settings page into french"} {
		if text := s.text(question); !strings.HasPrefix(text, "weak matches") && !strings.HasPrefix(text, "no matches") {
			t.Errorf("%q is not covered, but got:\n%s", question, text)
		}
	}
}
