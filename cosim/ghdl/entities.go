package ghdl

import (
	"regexp"
	"slices"
	"strings"
)

// Entity is what the text tells of one.
type Entity struct {
	Name     string
	Generics []Generic
}

// Generic is one of an entity's.
type Generic struct{ Name, Type, Default string }

var (
	word              = regexp.MustCompile(`\w+`)
	entityDeclaration = regexp.MustCompile(`(?is)\bentity\s+(\w+)\s+is\b(?:\s*generic\s*\((.*?)\)\s*;\s*(?:port|end|begin)\b)?`)
	generic           = regexp.MustCompile(`(?is)^\s*(?:constant\s)?([\w\s,]+):\s*(?:in\s+)?(\w+).*?(?::=(.*))?$`)
	instantiation     = regexp.MustCompile(`(?i):\s*(?:entity\s+\w+\.|component\s+)?(\w+)\s*(?:\(\w+\)\s*)?(?:generic|port)\s+map\b`)
)

func findEntities(code string) (entities []Entity) {
	for _, m := range entityDeclaration.FindAllStringSubmatch(code, -1) {
		entity := Entity{Name: m[1]}
		for declaration := range strings.SplitSeq(m[2], ";") {
			parts := generic.FindStringSubmatch(declaration)
			if parts == nil {
				continue
			}
			for _, name := range word.FindAllString(parts[1], -1) {
				entity.Generics = append(entity.Generics, Generic{name, strings.ToLower(parts[2]), strings.TrimSpace(parts[3])})
			}
		}
		entities = append(entities, entity)
	}
	return entities
}

// Entity returns the one of a name, in any letter case, or nil.
func (d *Design) Entity(name string) *Entity {
	if i := slices.IndexFunc(d.Entities, func(e Entity) bool { return strings.EqualFold(e.Name, name) }); i >= 0 {
		return &d.Entities[i]
	}
	return nil
}

// Instantiates tells whether some architecture has an instance of an entity.
func (d *Design) Instantiates(entity string) bool {
	instances := instantiation.FindAllStringSubmatch(d.code, -1)
	return slices.ContainsFunc(instances, func(m []string) bool { return strings.EqualFold(m[1], entity) })
}
