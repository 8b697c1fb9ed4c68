package main

import (
	"fmt"
	"strings"
)

// ownLicence is the SPDX identifier of Tenon's LICENSE.
const ownLicence = "MIT"

// The types below are the part of CycloneDX 1.6 that a bill needs. It has no
// serial number or timestamp, which would make each build's differ.

type cdxBill struct {
	Schema      string `json:"$schema"`
	Format      string `json:"bomFormat"`
	SpecVersion string `json:"specVersion"`
	Version     int    `json:"version"`
	Metadata    struct {
		Component cdxComponent `json:"component"`
	} `json:"metadata"`
	Components   []cdxComponent  `json:"components"`
	Dependencies []cdxDependency `json:"dependencies"`
}

type cdxComponent struct {
	Type        string        `json:"type"`
	Ref         string        `json:"bom-ref"`
	Name        string        `json:"name"`
	Version     string        `json:"version,omitempty"`
	Description string        `json:"description"`
	PURL        string        `json:"purl,omitempty"`
	Hashes      []cdxHash     `json:"hashes,omitempty"`
	Licences    []cdxLicence  `json:"licenses"`
	Properties  []cdxProperty `json:"properties,omitempty"`
}

type cdxHash struct {
	Algorithm string `json:"alg"`
	Content   string `json:"content"`
}

type cdxLicence struct {
	Licence struct {
		ID string `json:"id"`
	} `json:"license"`
}

type cdxProperty struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type cdxDependency struct {
	Ref       string   `json:"ref"`
	DependsOn []string `json:"dependsOn"`
}

func cdxLicences(ids ...string) []cdxLicence {
	licences := make([]cdxLicence, len(ids))
	for i, id := range ids {
		licences[i].Licence.ID = id
	}
	return licences
}

// billOfMaterials describes one binary in CycloneDX.
func billOfMaterials(p platform, version string, binary []byte, components []component) ([]byte, error) {
	bill := cdxBill{Schema: "http://cyclonedx.org/schema/bom-1.6.schema.json", Format: "CycloneDX", SpecVersion: "1.6", Version: 1}
	bill.Metadata.Component = cdxComponent{
		Type: "application", Ref: "tenon", Name: "tenon", Version: version, Description: "The binary for " + p.String(),
		Hashes: []cdxHash{{"SHA-256", digest(binary)}}, Licences: cdxLicences(ownLicence),
	}
	contained := cdxDependency{Ref: "tenon"}
	for _, c := range components {
		entry := cdxComponent{
			Type: "library", Ref: c.title(), Name: c.name, Version: c.version, Description: c.role, PURL: c.purl, Licences: cdxLicences(c.licences...),
		}
		if c.checksum != "" {
			// Neither registry's checksum is a hash of bytes that are in the binary.
			entry.Properties = []cdxProperty{{"tenon:source-checksum", c.checksum}}
		}
		bill.Components = append(bill.Components, entry)
		contained.DependsOn = append(contained.DependsOn, entry.Ref)
	}
	bill.Dependencies = []cdxDependency{contained}
	return indentedJSON(bill)
}

// notices returns the licence texts of all components.
func notices(components []component) []byte {
	text := []byte("Tenon's binary contains the following works of others, each under its own terms.\n")
	rule := strings.Repeat("=", 80)
	for _, c := range components {
		text = fmt.Appendf(text, "\n%s\n%s\n%s\n%s\n", rule, c.title(), c.role, rule)
		for _, t := range c.texts {
			text = fmt.Appendf(text, "\n%s\n", strings.TrimRight(t, " \r\n"))
		}
	}
	return text
}
