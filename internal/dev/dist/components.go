package main

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/google/licensecheck"
)

// component is a work of others that is linked into a binary or embedded in it.
type component struct {
	name, version string
	// role says what it is doing there.
	role string
	// purl is its package URL, and checksum the one that its registry gives. Either may be empty.
	purl, checksum string
	// texts are its licence files, and licences the SPDX identifiers of those found in them.
	texts, licences []string
}

func (c component) title() string { return strings.TrimSpace(c.name + " " + c.version) }

// componentsOf lists what is in a binary that was built from the working directory.
func componentsOf(p platform, binary []byte) ([]component, error) {
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return nil, err
	}
	linked, err := linkedComponents(p, info)
	if err != nil {
		return nil, err
	}
	embedded, err := embeddedComponents(os.DirFS("."))
	if err != nil {
		return nil, err
	}
	components := slices.Concat(linked, embedded)
	for i := range components {
		if err := components[i].identifyLicences(); err != nil {
			return nil, err
		}
	}
	return components, nil
}

// identifyLicences fails for a component whose terms are unknown, since it may not be handed on.
func (c *component) identifyLicences() error {
	for _, text := range c.texts {
		for _, match := range licensecheck.Scan([]byte(text)).Match {
			// A patent grant is no licence of SPDX's, and an address is only a mention.
			if match.ID != "GooglePatentsFile" && !match.IsURL {
				c.licences = append(c.licences, match.ID)
			}
		}
	}
	if len(c.licences) == 0 {
		return fmt.Errorf("no known licence was found for %s", c.title())
	}
	slices.Sort(c.licences)
	c.licences = slices.Compact(c.licences)
	return nil
}

// packageURL names a release in a registry, as the purl specification spells it.
func packageURL(registry, name, version string) string {
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		segments[i] = url.QueryEscape(segment)
	}
	return fmt.Sprintf("pkg:%s/%s@%s", registry, strings.Join(segments, "/"), url.QueryEscape(version))
}
