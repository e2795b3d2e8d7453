package fabric

import "hwsim/hwmodel/host"

// Software returns the group as its workload sees it.
func (g *GroupLedger) Software() *host.Group { return g.software }

// Path returns the links of a flow, for Link. Of several paths it takes the preferred one.
func (f *Fabric) Path(source, destination int) []int { return f.appendPath(nil, source, destination) }
