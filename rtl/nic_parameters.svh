// The parameters of nic.sv, included at the end of a module's parameter list.

  // The link, as in switch.sv. Replies take the first class, and reservations the second.
  parameter int          Width          = 8,
  parameter int          MaxPacket      = 4,
  parameter int          Buffer         = 16,
  parameter int          Lanes          = 4,
  parameter int          ClassStarts    = 'b1111,
  parameter int          Speculative    = 1,
  parameter int          AddrBits       = 2,
  parameter int          ViaBits        = 1,
  parameter int          BudgetBits     = 4,
  parameter int          Budget         = 12,     // of a speculative packet
  parameter int          QueuePairs     = 2,
  parameter int          Slots          = 4,      // messages in progress
  parameter int          FlitBits       = 8,      // of a message's length
  parameter int          LabelBits      = 4,
  parameter int          Ordered        = 1,      // 1: the network keeps a lane's packets in order
  parameter int          Counting       = 1,      // 1: some messages are counted at their receiver
  parameter logic [63:0] Protocol       = "srp",  // or "ecn", "none"
  parameter int          MinFlits       = 0,      // SRP: a shorter message needs no reservation
  parameter int          ChunkPackets   = 4,      // SRP: covered by one reservation
  parameter int          Epsilon        = 3276,   // SRP: headroom, in 65536ths
  parameter int          TimeBits       = 10,     // SRP: of the reservation arbiter
  parameter int          NackOvertaken  = 0,      // SRP: 1 refuses a packet that overtook
                                                  // its reservation
  parameter int          EcnStep        = 16,     // see nic_ecn.sv
  parameter int          EcnCap         = 640,
  parameter int          EcnPeriod      = 600,
  parameter int          EcnIdle        = 16,
  parameter int          EcnExponential = 0,
  parameter int          Window         = 1       // SRP: flits; see nic_srp.sv

// Hands them all down, as in nic #(`HWSIM_NIC_PARAMETERS).
`ifndef HWSIM_NIC_PARAMETERS
`define HWSIM_NIC_PARAMETERS \
  .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), \
  .ClassStarts(ClassStarts), .Speculative(Speculative), .AddrBits(AddrBits), .ViaBits(ViaBits), \
  .BudgetBits(BudgetBits), .Budget(Budget), .QueuePairs(QueuePairs), .Slots(Slots), \
  .FlitBits(FlitBits), .LabelBits(LabelBits), .Ordered(Ordered), .Counting(Counting), \
  .Protocol(Protocol), .MinFlits(MinFlits), .ChunkPackets(ChunkPackets), .Epsilon(Epsilon), \
  .TimeBits(TimeBits), .NackOvertaken(NackOvertaken), .EcnStep(EcnStep), .EcnCap(EcnCap), \
  .EcnPeriod(EcnPeriod), .EcnIdle(EcnIdle), .EcnExponential(EcnExponential), .Window(Window)
`endif
