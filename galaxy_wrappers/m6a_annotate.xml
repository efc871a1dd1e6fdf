<tool id="m6a_annotate" name="m6A Annotate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>describes each site's place in its transcript</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-annotate
--candidates $linked($candidates)
@SEQUENCES@
@PRESET@
@TRACKS@
#if $save_structure
    --save-structure structure.parquet
#end if
@THREADS@
@TABLE_OUTPUT@
@END@
    ]]></command>
    <inputs>
        <expand macro="candidates"/>
        <expand macro="scanned_sequences"/>
        <expand macro="preset" auto="None: all the features that the inputs allow"/>
        <expand macro="tracks" help="Your own genomic data, to be used as features."/>
        <param argument="--save-structure" type="boolean" checked="false" label="Save the RNA structure" help="Folding is slow. Later runs can take the saved structure under Tracks."/>
        <expand macro="table_format" text="false" parquet="true"/>
    </inputs>
    <outputs>
        <expand macro="table_output" label="genomic features"/>
        <data name="folded" format="parquet" from_work_dir="structure.parquet" label="${tool.name} on ${on_string}: RNA structure">
            <filter>save_structure</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="candidates" value="candidates.tsv" ftype="tabular"/>
            <expand macro="test_cached_genome"/>
            <conditional name="recipe">
                <param name="source" value="history"/>
                <param name="preset" value="tracks_preset.yaml" ftype="yaml"/>
            </conditional>
            <section name="tracks">
                <repeat name="scores">
                    <param name="track_name" value="flat"/>
                    <param name="track" value="scores.bedgraph" ftype="bedgraph"/>
                </repeat>
                <repeat name="overlaps">
                    <param name="track_name" value="in_peak"/>
                    <param name="track" value="peaks.bed" ftype="bed"/>
                </repeat>
                <repeat name="overlaps">
                    <param name="track_name" value="not_in_a2"/>
                    <param name="track" value="sites_a1.bed" ftype="bed"/>
                    <param name="confirmed_by" value="sites_b.bed" ftype="bed"/>
                    <param name="excluded_by" value="sites_a2.bed" ftype="bed"/>
                </repeat>
                <repeat name="gene_lists">
                    <param name="track_name" value="listed"/>
                    <param name="track" value="gene_list.txt" ftype="txt"/>
                </repeat>
            </section>
            <param name="table_format" value="tabular"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="#chrom\t.*\tflat_1bp\tin_peak\tlisted\tnot_in_a2"/>
                    <has_line_matching expression="chr20\t308249\t.*\tSOX12\t.*\t0.25\t1\t1\t[01]"/>
                    <has_line_matching expression="chr20\t76843\t.*\t0.25\t0\t0\t0"/>
                    <has_line_matching expression="chr20\t.*\t1" min="10"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <param name="candidates" value="part1.tsv" ftype="tabular"/>
            <expand macro="test_cached_genome"/>
            <conditional name="recipe">
                <param name="source" value="built_in"/>
                <param name="preset" value="witmsg"/>
            </conditional>
            <param name="skip_missing_tracks" value="true"/>
            <section name="tracks">
                <param name="structure" value="structure.parquet" ftype="parquet"/>
                <param name="neighbours" value="sites_b.bed" ftype="bed"/>
            </section>
            <param name="save_structure" value="true"/>
            <output name="output" ftype="parquet">
                <assert_contents>
                    <has_size min="10000"/>
                </assert_contents>
            </output>
            <output name="folded" ftype="parquet">
                <assert_contents>
                    <has_size min="800"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="'structure: inputs/structure.parquet' 'neighbours: inputs/sites_b.bed'"/>
            </assert_command>
            <assert_stderr>
                <has_text text="for 100 sites"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Describes each site in numbers that a model can learn from: the sequence around it, the part of the transcript, how far
it is from a splice junction, how long its exon is, how many other motifs are near, and more.

@HELP_TRAINING@

**Tracks**

Your own data can be features too. A score track gives two: its value at the site, and its mean over 101 bases. An
overlap track or a gene list gives one, which is 1 or 0. A model that learns from tracks needs the same tracks, under
the same names, when it predicts.

The LITHOPHONE and WITMSG presets fold the RNA around each site, which is slow: use them on a table from **m6A Label**,
not on a whole scan.

**Output**

Your table of sites with a column for each feature, for **m6A Train**, **m6A Select** and **m6A Predict**.
    ]]></help>
    <expand macro="citations"/>
</tool>
