<?xml version="1.0" encoding="UTF-8"?>
<!-- The events that Armv7 and Armv8 define for every core that has them. -->
<category name="Arm" counter_set="${cluster}_cnt" per_cpu="yes" supports_event_based_sampling="yes">
  <!-- The cycle counter has one code in Armv7 and another in Armv8. -->
  <event counter="${cluster}_ccnt" event="0xff" mnemonic="CPU_CYCLES" title="Clock" name="Cycles" display="hertz" units="cycles" average_selection="yes" average_cores="yes" description="Ticks of the core's clock"/>
  <event counter="${cluster}_ccnt" event="0x11" mnemonic="CPU_CYCLES" title="Clock" name="Cycles" display="hertz" units="cycles" average_selection="yes" average_cores="yes" description="Ticks of the core's clock"/>

  <event event="0x00" mnemonic="SW_INCR" title="Software" name="Increment" description="Writes by software to the PMU's increment register"/>
  <event event="0x01" mnemonic="L1I_CACHE_REFILL" title="Cache" name="Instruction refill" description="Fetches that missed the level 1 instruction cache and brought in a line"/>
  <event event="0x02" mnemonic="L1I_TLB_REFILL" title="Cache" name="Inst TLB refill" description="Fetches that missed the level 1 instruction TLB"/>
  <event event="0x03" mnemonic="L1D_CACHE_REFILL" title="Cache" name="Data refill" description="Loads and stores that missed the level 1 data cache and brought in a line"/>
  <event event="0x04" mnemonic="L1D_CACHE" title="Cache" name="Data access" description="Loads and stores that looked in the level 1 data cache"/>
  <event event="0x05" mnemonic="L1D_TLB_REFILL" title="Cache" name="Data TLB refill" description="Loads and stores that missed the level 1 data TLB"/>
  <event event="0x06" mnemonic="LD_RETIRED" title="Instruction" name="Memory read" description="Load instructions completed"/>
  <event event="0x07" mnemonic="ST_RETIRED" title="Instruction" name="Memory write" description="Store instructions completed"/>
  <event event="0x08" mnemonic="INST_RETIRED" title="Instruction" name="Executed" description="Instructions completed"/>
  <event event="0x09" mnemonic="EXC_TAKEN" title="Exception" name="Taken" description="Interrupts, faults and system calls entered"/>
  <event event="0x0a" mnemonic="EXC_RETURN" title="Exception" name="Return" description="Returns from interrupts, faults and system calls"/>
  <event event="0x0b" mnemonic="CID_WRITE_RETIRED" title="Instruction" name="CONTEXTIDR" description="Writes to the context id register, which some kernels make at each switch"/>
  <event event="0x0c" mnemonic="PC_WRITE_RETIRED" title="Branch" name="PC change" description="Taken branches, and other instructions that write the program counter"/>
  <event event="0x0d" mnemonic="BR_IMMED_RETIRED" title="Branch" name="Immediate" description="Branches whose target is part of the instruction"/>
  <event event="0x0e" mnemonic="BR_RETURN_RETIRED" title="Procedure" name="Return" description="Returns from functions"/>
  <event event="0x0f" mnemonic="UNALIGNED_LDST_RETIRED" title="Memory" name="Unaligned access" description="Loads and stores at an address that is not a multiple of their size"/>
  <event event="0x10" mnemonic="BR_MIS_PRED" title="Branch" name="Mispredicted" description="Branches that the predictor got wrong or did not see"/>
  <event event="0x12" mnemonic="BR_PRED" title="Branch" name="Potential prediction" description="Branches that the predictor had a chance at"/>
  <event event="0x13" mnemonic="MEM_ACCESS" title="Memory" name="Memory access" description="Data reads and writes, wherever they were served"/>
  <event event="0x14" mnemonic="L1I_CACHE" title="Cache" name="L1 inst access" description="Lookups in the level 1 instruction cache"/>
  <event event="0x15" mnemonic="L1D_CACHE_WB" title="Cache" name="L1 data write" description="Lines written back from the level 1 data cache"/>
  <event event="0x16" mnemonic="L2D_CACHE" title="Cache" name="L2 data access" description="Lookups in the level 2 cache"/>
  <event event="0x17" mnemonic="L2D_CACHE_REFILL" title="Cache" name="L2 data refill" description="Level 2 misses that brought in a line"/>
  <event event="0x18" mnemonic="L2D_CACHE_WB" title="Cache" name="L2 data write" description="Lines written back from the level 2 cache"/>
  <event event="0x19" mnemonic="BUS_ACCESS" title="Bus" name="Access" description="Transfers on the core's bus"/>
  <event event="0x1a" mnemonic="MEMORY_ERROR" title="Memory" name="Error" description="Parity and ECC errors in the core's own memories"/>
  <event event="0x1b" mnemonic="INST_SPEC" title="Instruction" name="Speculative" description="Instructions started, including those later thrown away"/>
  <event event="0x1c" mnemonic="TTBR_WRITE_RETIRED" title="Memory" name="Translation table" description="Changes of page table base, about one for each change of process"/>
  <event event="0x1d" mnemonic="BUS_CYCLES" title="Bus" name="Cycle" description="Ticks of the bus clock"/>
  <event event="0x1f" mnemonic="L1D_CACHE_ALLOCATE" title="Cache" name="Data allocate" description="Level 1 data lines filled by a write, with nothing fetched"/>
  <event event="0x20" mnemonic="L2D_CACHE_ALLOCATE" title="Cache" name="L2 data allocate" description="Level 2 lines filled by a write, with nothing fetched"/>
  <event event="0x21" mnemonic="BR_RETIRED" title="Branch" name="Retired" description="Branches completed, taken or not"/>
  <event event="0x22" mnemonic="BR_MIS_PRED_RETIRED" title="Branch" name="Retired mispredicted" description="Completed branches that had been predicted wrongly"/>
  <event event="0x23" mnemonic="STALL_FRONTEND" title="Stalls" name="Frontend" description="Cycles with no instruction ready to issue"/>
  <event event="0x24" mnemonic="STALL_BACKEND" title="Stalls" name="Backend" description="Cycles with an instruction ready that could not be accepted"/>
  <event event="0x25" mnemonic="L1D_TLB" title="Cache" name="Data TLB access" description="Lookups in the level 1 data TLB"/>
  <event event="0x26" mnemonic="L1I_TLB" title="Cache" name="Inst TLB access" description="Lookups in the level 1 instruction TLB"/>
  <event event="0x27" mnemonic="L2I_CACHE" title="Cache" name="L2 inst access" description="Fetches and instruction prefetches that looked in the level 2 cache"/>
  <event event="0x28" mnemonic="L2I_CACHE_REFILL" title="Cache" name="L2 inst refill" description="Fetches and instruction prefetches that missed the level 2 cache and brought in a line"/>
  <event event="0x29" mnemonic="L3D_CACHE_ALLOCATE" title="Cache" name="L3 data allocate" description="Level 3 lines filled by a write, with nothing fetched"/>
  <event event="0x2a" mnemonic="L3D_CACHE_REFILL" title="Cache" name="L3 data refill" description="Level 3 misses that brought in a line"/>
  <event event="0x2b" mnemonic="L3D_CACHE" title="Cache" name="L3 data access" description="Lookups in the level 3 cache"/>
  <event event="0x2c" mnemonic="L3D_CACHE_WB" title="Cache" name="L3 data write" description="Lines written back from the level 3 cache"/>
  <event event="0x2d" mnemonic="L2D_TLB_REFILL" title="Cache" name="L2 TLB refill" description="Misses in the level 2 TLB"/>
  <event event="0x2e" mnemonic="L2I_TLB_REFILL" title="Cache" name="L2 inst TLB refill" description="Fetches that missed the level 2 TLB"/>
  <event event="0x2f" mnemonic="L2D_TLB" title="Cache" name="L2 TLB access" description="Lookups in the level 2 TLB"/>
  <event event="0x30" mnemonic="L2I_TLB" title="Cache" name="L2 inst TLB access" description="Fetches that looked in the level 2 TLB"/>
  <event event="0x31" mnemonic="REMOTE_ACCESS" title="Memory" name="Remote access" description="Accesses served by another socket"/>
  <event event="0x32" mnemonic="LL_CACHE" title="Cache" name="Last level access" description="Accesses that looked in the last cache before memory"/>
  <event event="0x33" mnemonic="LL_CACHE_MISS" title="Cache" name="Last level miss" description="Accesses that missed the last cache before memory"/>
  <event event="0x34" mnemonic="DTLB_WALK" title="Memory" name="Data table walk" description="Page table walks for loads and stores"/>
  <event event="0x35" mnemonic="ITLB_WALK" title="Memory" name="Inst table walk" description="Page table walks for fetches"/>
  <event event="0x36" mnemonic="LL_CACHE_RD" title="Cache" name="Last level read" description="Reads that reached the last cache before memory"/>
  <event event="0x37" mnemonic="LL_CACHE_MISS_RD" title="Cache" name="Last level read miss" description="Reads that missed the last cache before memory"/>
  <event event="0x38" mnemonic="REMOTE_ACCESS_RD" title="Memory" name="Remote read" description="Reads served by another socket"/>
  <event event="0x39" mnemonic="L1D_CACHE_LMISS_RD" title="Cache" name="Data long read miss" description="Level 1 data read misses that were slow to serve"/>
  <event event="0x3a" mnemonic="OP_RETIRED" title="Instruction" name="Operations retired" description="Micro-operations completed"/>
  <event event="0x3b" mnemonic="OP_SPEC" title="Instruction" name="Operations speculated" description="Micro-operations started, including those later thrown away"/>
  <event event="0x3c" mnemonic="STALL" title="Stalls" name="Any" description="Cycles in which nothing was issued"/>
  <event event="0x3d" mnemonic="STALL_SLOT_BACKEND" title="Stalls" name="Backend slots" description="Issue slots wasted because the back end was full"/>
  <event event="0x3e" mnemonic="STALL_SLOT_FRONTEND" title="Stalls" name="Frontend slots" description="Issue slots wasted because no instruction was ready"/>
  <event event="0x3f" mnemonic="STALL_SLOT" title="Stalls" name="Slots" description="Issue slots wasted for any reason"/>
</category>
