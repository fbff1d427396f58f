<?xml version="1.0" encoding="UTF-8"?>
<!-- perf's generic events, under the titles and mnemonics of the nearest of Arm's. A hardware code
     is perf's type shifted left by 32, plus its config. -->
<events>
  <counter_set name="Perf_Hardware_cnt" count="6"/>
  <category name="Perf Hardware" counter_set="Perf_Hardware_cnt" per_cpu="yes" supports_event_based_sampling="yes">
    <event counter="Perf_Hardware_ccnt" event="0x00" mnemonic="CPU_CYCLES" title="Clock" name="Cycles" display="hertz" units="cycles" average_selection="yes" average_cores="yes" description="Ticks of the core's clock"/>
    <event event="0x01" mnemonic="INST_RETIRED" title="Instruction" name="Executed" description="Instructions completed"/>
    <event event="0x02" title="Cache" name="References" description="Cache lookups, usually at the last level"/>
    <event event="0x03" title="Cache" name="Misses" description="Cache misses, usually at the last level"/>
    <event event="0x04" mnemonic="BR_RETIRED" title="Branch" name="Retired" description="Branches completed, taken or not"/>
    <event event="0x05" mnemonic="BR_MIS_PRED_RETIRED" title="Branch" name="Mispredicted" description="Branches that the predictor got wrong or did not see"/>
    <event event="0x06" mnemonic="BUS_CYCLES" title="Bus" name="Cycle" description="Ticks of the bus clock"/>
    <event event="0x07" mnemonic="STALL_FRONTEND" title="Stalls" name="Frontend" description="Cycles with no instruction ready to issue"/>
    <event event="0x08" mnemonic="STALL_BACKEND" title="Stalls" name="Backend" description="Cycles with an instruction ready that could not be accepted"/>
    <event event="0x09" mnemonic="CNT_CYCLES" title="Clock" name="Reference cycles" description="Ticks of a clock that frequency scaling does not change"/>
    <event event="0x300000000" mnemonic="L1D_CACHE" title="Cache" name="Data access" description="Loads that looked in the level 1 data cache"/>
    <event event="0x300010000" mnemonic="L1D_CACHE_REFILL" title="Cache" name="Data refill" description="Loads that missed the level 1 data cache"/>
    <event event="0x300000001" mnemonic="L1I_CACHE" title="Cache" name="L1 inst access" description="Lookups in the level 1 instruction cache"/>
    <event event="0x300010001" mnemonic="L1I_CACHE_REFILL" title="Cache" name="Instruction refill" description="Fetches that missed the level 1 instruction cache and brought in a line"/>
    <event event="0x300000002" mnemonic="LL_CACHE_RD" title="Cache" name="Last level read" description="Reads that reached the last cache before memory"/>
    <event event="0x300010002" mnemonic="LL_CACHE_MISS_RD" title="Cache" name="Last level read miss" description="Reads that missed the last cache before memory"/>
    <event event="0x300000003" mnemonic="L1D_TLB" title="Cache" name="Data TLB access" description="Loads that looked in the data TLB"/>
    <event event="0x300010003" mnemonic="L1D_TLB_REFILL" title="Cache" name="Data TLB refill" description="Loads that missed the data TLB"/>
    <event event="0x300000004" mnemonic="L1I_TLB" title="Cache" name="Inst TLB access" description="Lookups in the level 1 instruction TLB"/>
    <event event="0x300010004" mnemonic="L1I_TLB_REFILL" title="Cache" name="Inst TLB refill" description="Fetches that missed the level 1 instruction TLB"/>
    <event event="0x300000005" mnemonic="BR_PRED" title="Branch" name="Potential prediction" description="Branches that the predictor had a chance at"/>
  </category>

  <category name="Perf Software" per_cpu="yes" supports_event_based_sampling="yes">
    <event counter="PERF_COUNT_SW_CPU_CLOCK" title="Clock" name="CPU Clock" units="s" multiplier="1e-9" description="Time by each core's timer"/>
    <event counter="PERF_COUNT_SW_TASK_CLOCK" title="Clock" name="Task Clock" units="s" multiplier="1e-9" description="Time for which threads ran"/>
    <event counter="PERF_COUNT_SW_CONTEXT_SWITCHES" title="Process" name="Context Switches" description="Times a thread left a core"/>
    <event counter="PERF_COUNT_SW_CPU_MIGRATIONS" title="Process" name="CPU Migrations" description="Times a thread moved to another core"/>
    <event counter="PERF_COUNT_SW_PAGE_FAULTS" title="Page Faults" name="Faults" description="Page faults of every kind"/>
    <event counter="PERF_COUNT_SW_PAGE_FAULTS_MAJ" title="Page Faults" name="Major Faults" description="Page faults that had to wait for storage"/>
    <event counter="PERF_COUNT_SW_PAGE_FAULTS_MIN" title="Page Faults" name="Minor Faults" description="Page faults served from memory"/>
    <event counter="PERF_COUNT_SW_ALIGNMENT_FAULTS" title="Alignment Faults" name="Faults" description="Unaligned accesses that the kernel fixed up"/>
    <event counter="PERF_COUNT_SW_EMULATION_FAULTS" title="Emulation Faults" name="Faults" description="Instructions that the kernel emulated"/>
  </category>
</events>
