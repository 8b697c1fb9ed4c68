package main

import "fmt"

// declarations compares the outlines of the analysed files with the oracle's.
func (c *comparison) declarations() error {
	found, matched := map[string]string{}, 0
	for path := range c.want.files {
		f := c.snapshot.File(path)
		if f == nil || !f.Status.HasFacts() {
			continue
		}
		outline, err := c.snapshot.OutlineOnce(f)
		if err != nil {
			return err
		}
		for _, s := range outline.Symbols {
			place := c.place(path, s.NameSpan.Start)
			if found[place] = s.Name; c.want.declarations[place] != s.Name {
				c.miss("not declared for the oracle", place, s.Name, s.Kind.String())
			}
		}
	}
	for place, name := range c.want.declarations {
		if found[place] == name {
			matched++
		} else {
			c.miss("not found", place, name, "")
		}
	}
	fmt.Printf("%d files; the oracle has %d declarations and Tenon %d; %d match\nprecision %s, recall %s\n",
		len(c.want.files), len(c.want.declarations), len(found), matched, ratio(matched, len(found)), ratio(matched, len(c.want.declarations)))
	return nil
}
