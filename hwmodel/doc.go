// Package hwmodel is the golden model: the Go twins of the modules in rtl. Its files are named after them.
//
// The twins are exact at the pins, not register for register. Packets stream without gaps and no decision looks
// at payload, so the model works per packet, and its state moves only when something is decided.
//
// # Reading the switch
//
// Begin at [Switch], and at [Switch.Step], which lists the steps of a cycle. The sections of docs/switch.md are in
// these files:
//
//	The link (credits)  output_port.go, departure.go
//	Timing              crossbar.go
//	Speedup             speedup.go, output_buffer.go
//	The pipeline        pipelined_switch.go, pipelined_allocator.go, pipelined_islip.go, train_queues.go,
//	                    outcomes.go, starvation_guard.go
//	Queues              input_port.go, voq_buffer.go
//	Lanes and classes   lanes.go, allocator.go, lane_arbiter.go, lane_sharer.go;
//	                    matcher.go, islip.go, pim.go, wavefront.go
//	Routing             router.go, route_lookup.go, loads.go; circuit_router.go, circuit_table.go
//	ECN marks           marker.go
//	Speculation         budget_timer.go, nack_queue.go
//	Registers           registers.go
//	Parameters          switch_config.go
//
// Four files have no part in the specification. set.go holds the bit tricks, pool.go recycles packets, stalls.go
// lets a switch be observed, and prefetch.go warms the processor's cache.
//
// # Reading the NIC
//
// Begin at [NIC]. A cycle is [NIC.Receive], [NIC.Choose], [NIC.Admit] and [NIC.Issue], and each calls the
// [Controller] of the NIC's [Protocol] for its step. The sections of docs/nic.md are in these files:
//
//	Towards the host   nic_admission.go, nic_slot.go, nic_scheduler.go
//	Packets            packet.go, tag.go, nic_sender.go, nic_receiver.go
//	SRP                srp.go, reservation_arbiter.go
//	ECN                ecn.go
//	Your own protocol  protocol.go; plain.go is a NIC without one
//
// docs/transports.md is in dcqcn.go, dcqcn_rate.go, nscc.go and nscc_window.go, over flow_table.go and quotient.go.
// shaped_nic.go puts splitter.go, injection_scheduler.go, token_pacer.go and execution_unit.go before a NIC.
// nic_tuning.go holds the bit tricks, and nic_progress.go lets a NIC be observed.
package hwmodel
