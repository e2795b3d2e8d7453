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
  parameter logic [63:0] Protocol       = "srp",  // or "ecn", "dcqcn", "nscc", "none"
  parameter int          MinFlits       = 0,      // SRP: a shorter message needs no reservation
  parameter int          ChunkPackets   = 4,      // that a tag's index tells apart; SRP: a chunk's
  parameter int          Epsilon        = 3276,   // SRP: headroom, in 65536ths
  parameter int          TimeBits       = 10,     // the least of a tag's value; SRP: of its clock
  parameter int          NackOvertaken  = 0,      // SRP: 1 refuses a packet that overtook
                                                  // its reservation
  parameter int          EcnStep        = 16,     // see nic_ecn.sv
  parameter int          EcnCap         = 640,
  parameter int          EcnPeriod      = 600,
  parameter int          EcnIdle        = 16,
  parameter int          EcnExponential = 0,
  parameter int          Window         = 1,      // SRP: flits; see nic_srp.sv

  // As in dcqcn_rate.sv. ChunkPackets must be Slots.
  parameter int DcqcnPeriod        = 512,
  parameter int DcqcnQuota         = 8192,
  parameter int DcqcnGainShift     = 8,
  parameter int DcqcnFastSteps     = 5,
  parameter int DcqcnIncrease      = 4194,
  parameter int DcqcnHyperIncrease = 20972,
  parameter int DcqcnLeastRate     = 8192,
  parameter int DcqcnNoticePeriod  = 465,  // the fewest cycles between two notices to a flow

  // As in nscc_window.sv. ChunkPackets must be 2 << NsccTickBits, and TimeBits must hold
  // an entropy beside the flits of an acknowledgement.
  parameter int NsccAckFlits     = 16,
  parameter int NsccTickShift    = 1,
  parameter int NsccTickBits     = 16,
  parameter int NsccRoundTrip    = 64,
  parameter int NsccTarget       = 24,
  parameter int NsccFastDelay    = 5,
  parameter int NsccProportional = 56,
  parameter int NsccFair         = 4474,
  parameter int NsccSteady       = 135,
  parameter int NsccEntropyBits  = 0  // of a header's via

// Hands them all down, as in nic #(`HWSIM_NIC_PARAMETERS).
`ifndef HWSIM_NIC_PARAMETERS
`define HWSIM_NIC_PARAMETERS \
  .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), \
  .ClassStarts(ClassStarts), .Speculative(Speculative), .AddrBits(AddrBits), .ViaBits(ViaBits), \
  .BudgetBits(BudgetBits), .Budget(Budget), .QueuePairs(QueuePairs), .Slots(Slots), \
  .FlitBits(FlitBits), .LabelBits(LabelBits), .Ordered(Ordered), .Counting(Counting), \
  .Protocol(Protocol), .MinFlits(MinFlits), .ChunkPackets(ChunkPackets), .Epsilon(Epsilon), \
  .TimeBits(TimeBits), .NackOvertaken(NackOvertaken), .EcnStep(EcnStep), .EcnCap(EcnCap), \
  .EcnPeriod(EcnPeriod), .EcnIdle(EcnIdle), .EcnExponential(EcnExponential), .Window(Window), \
  .DcqcnPeriod(DcqcnPeriod), .DcqcnQuota(DcqcnQuota), .DcqcnGainShift(DcqcnGainShift), \
  .DcqcnFastSteps(DcqcnFastSteps), .DcqcnIncrease(DcqcnIncrease), \
  .DcqcnHyperIncrease(DcqcnHyperIncrease), .DcqcnLeastRate(DcqcnLeastRate), \
  .DcqcnNoticePeriod(DcqcnNoticePeriod), .NsccAckFlits(NsccAckFlits), \
  .NsccTickShift(NsccTickShift), .NsccTickBits(NsccTickBits), .NsccRoundTrip(NsccRoundTrip), \
  .NsccTarget(NsccTarget), .NsccFastDelay(NsccFastDelay), .NsccProportional(NsccProportional), \
  .NsccFair(NsccFair), .NsccSteady(NsccSteady), .NsccEntropyBits(NsccEntropyBits)
`endif
