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
	HasPorts bool
}

// Generic is one of an entity's.
type Generic struct{ Name, Type, Default string }

var (
	word              = regexp.MustCompile(`\w+`)
	entityDeclaration = regexp.MustCompile(`(?is)\bentity\s+(\w+)\s+is\b\s*` +
		`(?:generic\s*\((.*?)\)\s*;\s*)?(port|end|begin)\b`)
	generic       = regexp.MustCompile(`(?is)^\s*(?:constant\s)?([\w\s,]+):\s*(?:in\s+)?(\w+).*?(?::=(.*))?$`)
	instantiation = regexp.MustCompile(`(?i):\s*(?:entity\s+\w+\.|component\s+)?(\w+)\s*` +
		`(?:\(\w+\)\s*)?(?:generic|port)\s+map\b`)
)

func findEntities(code string) (entities []Entity) {
	for _, m := range entityDeclaration.FindAllStringSubmatch(code, -1) {
		entity := Entity{Name: m[1], HasPorts: strings.EqualFold(m[3], "port")}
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

var (
	unitUse         = regexp.MustCompile(`(?i)\b(?:use|entity)\s+\w+\.(\w+)|\bcomponent\s+(\w+)`)
	unitDeclaration = regexp.MustCompile(`(?i)\b(?:entity|package)\s+(\w+)\s+is\b`)
)

// Lacks returns the entities and packages that the files use and do not declare, those of IEEE among them.
func (d *Design) Lacks() (names []string) {
	declared := map[string]bool{}
	for _, m := range unitDeclaration.FindAllStringSubmatch(d.code, -1) {
		declared[strings.ToLower(m[1])] = true
	}
	for _, m := range unitUse.FindAllStringSubmatch(d.code, -1) {
		if name := m[1] + m[2]; !declared[strings.ToLower(name)] {
			names = append(names, name)
		}
	}
	return names
}

// Instantiates tells whether some architecture has an instance of an entity.
func (d *Design) Instantiates(entity string) bool {
	instances := instantiation.FindAllStringSubmatch(d.code, -1)
	return slices.ContainsFunc(instances, func(m []string) bool { return strings.EqualFold(m[1], entity) })
}
