<tool id="m6a_scan" name="m6A Scan" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>lists the candidate sites in transcripts</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-scan
@SEQUENCES@
@SELECTION@
--motif '$motif'
@THREADS@
@TABLE_OUTPUT@
@END@
    ]]></command>
    <inputs>
        <conditional name="sequences">
            <expand macro="source">
                <expand macro="fasta_option"/>
            </expand>
            <expand macro="when_genome">
                <expand macro="annotation"/>
                <expand macro="selection"/>
            </expand>
            <expand macro="when_fasta"/>
        </conditional>
        <expand macro="motif"/>
        <expand macro="table_format"/>
    </inputs>
    <outputs>
        <expand macro="table_output" label="candidates">
            <expand macro="build_of_genome"/>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_cached_genome">
                <param name="mode" value="intron"/>
                <param name="genes" value="lncRNA"/>
            </expand>
            <output name="output" ftype="tabular">
                <metadata name="dbkey" value="hg19"/>
                <assert_contents>
                    <has_n_columns n="14"/>
                    <has_line_matching expression="chr20\t.*\tlncRNA\t.*\t[AGT][AG]AC[ACT]\tintron\tintron\tDRACH" min="100"/>
                    <not_has_text text="mRNA"/>
                    <not_has_text text="exon"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <expand macro="test_fasta"/>
            <param name="motif" value="GGAC:3"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="55"/>
                    <has_line_matching expression=".*\tGGAC.\texon\tfasta\tGGAC:3" n="54"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

m6A lies mostly in the motif DRACH (D is A, G or U; R is A or G; H is A, C or U). This tool lists every match of that
motif, or of another, in your transcripts, including those that span a splice junction. It gives no score: to find out
which sites are likely to be methylated, use **m6A Predict**, which needs no scan first.

@HELP_TRAINING@

**Output**

@HELP_SITE_TABLE@
    ]]></help>
    <expand macro="citations"/>
</tool>
