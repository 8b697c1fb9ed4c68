package tools

import (
	"context"
	"strings"
	"time"

	"tenon/internal/feedback"
)

func adminFeedback(ctx context.Context, c *Call, args adminArgs) (*Reply, error) {
	path := feedback.Path(c.Host.options.Dirs)
	if args.Text+args.Tool+args.Code == "" {
		reports, err := feedback.List(ctx, path)
		return &Reply{Repeatable: true, Sections: []Section{List("feedback", reports, writeReport).OrElse("no feedback")}}, err
	}
	report, err := feedback.Add(ctx, path, feedback.Report{Version: Version(), Tool: c.Mask(args.Tool), Code: c.Mask(args.Code), Text: c.Mask(args.Text)})
	return &Reply{Data: report, Text: func(w *Writer) { w.Line("feedback %d is kept in %s; it is sent nowhere", report.ID, path) }}, err
}

func writeReport(w *Writer, r feedback.Report) {
	w.Line("%d %s%s: %s", r.ID, r.Time.Format(time.RFC3339), bracketed(r.Tool, r.Code), strings.TrimSpace(r.Text))
}
