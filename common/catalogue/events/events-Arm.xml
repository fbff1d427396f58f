<?xml version="1.0" encoding="UTF-8"?>
<!-- The events that the Arm architecture defines. Each core lists the codes that it implements. -->
<events>
  <category name="Arm" per_cpu="yes" supports_event_based_sampling="yes">
    <counter_set device="Cortex-A5" name="ARM_Cortex-A5_cnt" modern="ARMv7_Cortex_A5_cnt" cpuid="0x41c05" count="2"
                 events="0x00-0x10,0x12-0x15,0xff"/>
    <counter_set device="Cortex-A7" name="ARM_Cortex-A7_cnt" modern="ARMv7_Cortex_A7_cnt" cpuid="0x41c07" count="4"
                 events="0x00-0x10,0x12-0x19,0x1d,0xff"/>
    <counter_set device="Cortex-A8" name="ARM_Cortex-A8_cnt" modern="ARMv7_Cortex_A8_cnt" cpuid="0x41c08" count="4"
                 events="0x00-0x10,0x12,0xff"/>
    <counter_set device="Cortex-A9" name="ARM_Cortex-A9_cnt" modern="ARMv7_Cortex_A9_cnt" cpuid="0x41c09" count="6"
                 events="0x00-0x07,0x09-0x0d,0x0f,0x10,0x12,0xff"/>
    <counter_set device="Cortex-A15" name="ARM_Cortex-A15_cnt" modern="ARMv7_Cortex_A15_cnt" cpuid="0x41c0f" count="6"
                 events="0x00-0x05,0x08-0x0b,0x10,0x12-0x1d,0xff"/>
    <counter_set device="Cortex-A17" name="ARM_Cortex-A17_cnt" modern="ARMv7_Cortex_A17_cnt" cpuid="0x41c0e" count="6"
                 events="0x01-0x05,0x08-0x0b,0x10,0x12-0x19,0x1b-0x1d,0xff"/>
    <counter_set device="Cortex-A53" name="ARM_Cortex-A53_cnt" modern="ARMv8_Cortex_A53_cnt" cpuid="0x41d03" count="6"
                 events="0x00-0x1a,0x1d"/>
    <counter_set device="Cortex-A55" name="ARM_Cortex-A55_cnt" modern="ARMv8_Cortex_A55_cnt" cpuid="0x41d05" count="6"
                 events="0x00-0x1d,0x20-0x26,0x29-0x2b,0x2d,0x2f,0x34-0x38"/>
    <counter_set device="Cortex-A57" name="ARM_Cortex-A57_cnt" modern="ARMv8_Cortex_A57_cnt" cpuid="0x41d07" count="6"
                 events="0x00-0x05,0x08-0x0b,0x10-0x1d"/>
    <counter_set device="Cortex-A72" name="ARM_Cortex-A72_cnt" modern="ARMv8_Cortex_A72_cnt" cpuid="0x41d08" count="6"
                 events="0x00-0x05,0x08-0x0b,0x10-0x1d"/>
    <counter_set device="Cortex-A73" name="ARM_Cortex-A73_cnt" modern="ARMv8_Cortex_A73_cnt" cpuid="0x41d09" count="6"
                 events="0x00-0x05,0x08-0x0e,0x10-0x19,0x1b-0x1d"/>
    <counter_set device="Cortex-A76" name="ARM_Cortex-A76_cnt" modern="ARMv8_Cortex_A76_cnt" cpuid="0x41d0b" count="6"
                 events="0x00-0x05,0x08-0x0b,0x10-0x1d,0x20-0x26,0x29-0x2b,0x2d,0x2f,0x31,0x34-0x37"/>
    <counter_set device="Cortex-A78" name="ARM_Cortex-A78_cnt" modern="ARMv8_Cortex_A78_cnt" cpuid="0x41d41" count="6"
                 events="0x00-0x05,0x08-0x0b,0x10-0x1d,0x20-0x26,0x29-0x2b,0x2d,0x2f,0x31,0x34-0x37,0x39-0x3f"/>
    <counter_set device="Neoverse-N1" name="ARM_Neoverse-N1_cnt" modern="ARMv8_Neoverse_N1_cnt" cpuid="0x41d0c" count="6"
                 events="0x00-0x05,0x08-0x0b,0x10-0x1d,0x20-0x26,0x29-0x2b,0x2d,0x2f,0x31,0x34-0x37"/>
    <counter_set device="Neoverse-V1" name="ARM_Neoverse-V1_cnt" modern="ARMv8_Neoverse_V1_cnt" cpuid="0x41d40" count="6"
                 events="0x00-0x05,0x08-0x0b,0x10-0x1d,0x20-0x26,0x29-0x2b,0x2d,0x2f,0x31,0x34-0x37,0x39-0x3f"/>
    <!-- Any other Arm core: what every Armv8 PMU must count. -->
    <counter_set device="Other" name="Other_cnt" count="6" events="0x00,0x03,0x04,0x08,0x10-0x12,0x1b"/>

    <!-- The cycle counter has one code in Armv7 and another in Armv8. -->
    <event counter="${cluster}_ccnt" event="0xff" title="Clock" name="Cycles" display="hertz" units="cycles" description="Ticks of the core's clock"/>
    <event counter="${cluster}_ccnt" event="0x11" title="Clock" name="Cycles" display="hertz" units="cycles" description="Ticks of the core's clock"/>

    <event event="0x00" title="Software" name="Increment" description="Writes by software to the PMU's increment register"/>
    <event event="0x01" title="Cache" name="Instruction refill" description="Fetches that missed the level 1 instruction cache and brought in a line"/>
    <event event="0x02" title="Cache" name="Inst TLB refill" description="Fetches that missed the level 1 instruction TLB"/>
    <event event="0x03" title="Cache" name="Data refill" description="Loads and stores that missed the level 1 data cache and brought in a line"/>
    <event event="0x04" title="Cache" name="Data access" description="Loads and stores that looked in the level 1 data cache"/>
    <event event="0x05" title="Cache" name="Data TLB refill" description="Loads and stores that missed the level 1 data TLB"/>
    <event event="0x06" title="Instruction" name="Memory read" description="Load instructions completed"/>
    <event event="0x07" title="Instruction" name="Memory write" description="Store instructions completed"/>
    <event event="0x08" title="Instruction" name="Executed" description="Instructions completed"/>
    <event event="0x09" title="Exception" name="Taken" description="Interrupts, faults and system calls entered"/>
    <event event="0x0a" title="Exception" name="Return" description="Returns from interrupts, faults and system calls"/>
    <event event="0x0b" title="Instruction" name="CONTEXTIDR" description="Writes to the context id register, which some kernels make at each switch"/>
    <event event="0x0c" title="Branch" name="PC change" description="Taken branches, and other instructions that write the program counter"/>
    <event event="0x0d" title="Branch" name="Immediate" description="Branches whose target is part of the instruction"/>
    <event event="0x0e" title="Procedure" name="Return" description="Returns from functions"/>
    <event event="0x0f" title="Memory" name="Unaligned access" description="Loads and stores at an address that is not a multiple of their size"/>
    <event event="0x10" title="Branch" name="Mispredicted" description="Branches that the predictor got wrong or did not see"/>
    <event event="0x12" title="Branch" name="Potential prediction" description="Branches that the predictor had a chance at"/>
    <event event="0x13" title="Memory" name="Memory access" description="Data reads and writes, wherever they were served"/>
    <event event="0x14" title="Cache" name="L1 inst access" description="Lookups in the level 1 instruction cache"/>
    <event event="0x15" title="Cache" name="L1 data write" description="Lines written back from the level 1 data cache"/>
    <event event="0x16" title="Cache" name="L2 data access" description="Lookups in the level 2 cache"/>
    <event event="0x17" title="Cache" name="L2 data refill" description="Level 2 misses that brought in a line"/>
    <event event="0x18" title="Cache" name="L2 data write" description="Lines written back from the level 2 cache"/>
    <event event="0x19" title="Bus" name="Access" description="Transfers on the core's bus"/>
    <event event="0x1a" title="Memory" name="Error" description="Parity and ECC errors in the core's own memories"/>
    <event event="0x1b" title="Instruction" name="Speculative" description="Instructions started, including those later thrown away"/>
    <event event="0x1c" title="Memory" name="Translation table" description="Changes of page table base, about one for each change of process"/>
    <event event="0x1d" title="Bus" name="Cycle" description="Ticks of the bus clock"/>
    <event event="0x20" title="Cache" name="L2 data allocate" description="Level 2 lines filled by a write, with nothing fetched"/>
    <event event="0x21" title="Branch" name="Retired" description="Branches completed, taken or not"/>
    <event event="0x22" title="Branch" name="Retired mispredicted" description="Completed branches that had been predicted wrongly"/>
    <event event="0x23" title="Stalls" name="Frontend" description="Cycles with no instruction ready to issue"/>
    <event event="0x24" title="Stalls" name="Backend" description="Cycles with an instruction ready that could not be accepted"/>
    <event event="0x25" title="Cache" name="Data TLB access" description="Lookups in the level 1 data TLB"/>
    <event event="0x26" title="Cache" name="Inst TLB access" description="Lookups in the level 1 instruction TLB"/>
    <event event="0x29" title="Cache" name="L3 data allocate" description="Level 3 lines filled by a write, with nothing fetched"/>
    <event event="0x2a" title="Cache" name="L3 data refill" description="Level 3 misses that brought in a line"/>
    <event event="0x2b" title="Cache" name="L3 data access" description="Lookups in the level 3 cache"/>
    <event event="0x2d" title="Cache" name="L2 TLB refill" description="Misses in the level 2 TLB"/>
    <event event="0x2f" title="Cache" name="L2 TLB access" description="Lookups in the level 2 TLB"/>
    <event event="0x31" title="Memory" name="Remote access" description="Accesses served by another socket"/>
    <event event="0x34" title="Memory" name="Data table walk" description="Page table walks for loads and stores"/>
    <event event="0x35" title="Memory" name="Inst table walk" description="Page table walks for fetches"/>
    <event event="0x36" title="Cache" name="Last level read" description="Reads that reached the last cache before memory"/>
    <event event="0x37" title="Cache" name="Last level read miss" description="Reads that missed the last cache before memory"/>
    <event event="0x38" title="Memory" name="Remote read" description="Reads served by another socket"/>
    <event event="0x39" title="Cache" name="Data long read miss" description="Level 1 data read misses that were slow to serve"/>
    <event event="0x3a" title="Instruction" name="Operations retired" description="Micro-operations completed"/>
    <event event="0x3b" title="Instruction" name="Operations speculated" description="Micro-operations started, including those later thrown away"/>
    <event event="0x3c" title="Stalls" name="Any" description="Cycles in which nothing was issued"/>
    <event event="0x3d" title="Stalls" name="Backend slots" description="Issue slots wasted because the back end was full"/>
    <event event="0x3e" title="Stalls" name="Frontend slots" description="Issue slots wasted because no instruction was ready"/>
    <event event="0x3f" title="Stalls" name="Slots" description="Issue slots wasted for any reason"/>
  </category>
</events>
