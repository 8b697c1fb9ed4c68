package audit

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

type object = map[string]any

var sarifLevels = map[Severity]string{High: "error", Medium: "warning", Low: "note"}

// SARIF returns the report as a SARIF 2.1.0 log, with the suppressed findings marked as such.
func (r *Report) SARIF(toolVersion string) ([]byte, error) {
	rules, results, notifications := []object{}, []object{}, []object{}
	for _, rule := range r.Rules {
		described := object{
			"id":                   rule.ID,
			"shortDescription":     object{"text": rule.Reason},
			"defaultConfiguration": object{"level": sarifLevels[rule.Severity]},
			"properties":           object{"tags": rule.Checks},
		}
		if rule.Fix != "" {
			described["help"] = object{"text": rule.Fix}
		}
		rules = append(rules, described)
	}
	for _, f := range slices.Concat(r.Findings, r.Suppressed) {
		results = append(results, f.sarif())
	}
	for _, limit := range r.Limits {
		notifications = append(notifications, object{"level": "note", "message": object{"text": limit}})
	}
	return json.MarshalIndent(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "tenon", "version": toolVersion, "rules": rules}},
			"columnKind":  "unicodeCodePoints",
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
			"results":     results,
		}},
	}, "", " ")
}

// sarif parts the brackets of what a viewer would take for a link.
func (f *Finding) sarif() object {
	result := object{
		"ruleId":              f.Rule,
		"level":               sarifLevels[f.Severity],
		"message":             object{"text": strings.ReplaceAll(f.Message, "](", "] (")},
		"partialFingerprints": object{"tenon/v1": f.Fingerprint},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": (&url.URL{Path: f.File}).String(), "uriBaseId": "%SRCROOT%"},
			"region":           object{"startLine": f.Line, "startColumn": f.Col},
		}}},
	}
	if s := f.Suppression; s != nil {
		suppression := object{"kind": "external"}
		if s.inSource {
			suppression["kind"] = "inSource"
		}
		if s.Reason != "" {
			suppression["justification"] = s.Reason
		}
		result["suppressions"] = []object{suppression}
	}
	return result
}
