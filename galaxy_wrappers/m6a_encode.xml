<tool id="m6a_encode" name="m6A Encode" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>describes the bases around each site</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-encode
--candidates $linked($candidates)
@SEQUENCES@
@THREADS@
@TABLE_OUTPUT@
@END@
    ]]></command>
    <inputs>
        <expand macro="candidates"/>
        <expand macro="scanned_sequences"/>
        <expand macro="table_format" text="false" parquet="true"/>
    </inputs>
    <outputs>
        <expand macro="table_output" label="sequence features"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="candidates" value="candidates.tsv" ftype="tabular"/>
            <expand macro="test_cached_genome"/>
            <param name="table_format" value="tabular"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="1377"/>
                    <has_line_matching expression="chr20\t67956\t.*\tGAACT\texon\tmature\tDRACH(\t[0-9.]+){84}"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns the 21 bases around each site into the 84 numbers that LITHOPHONE and WITMSG learn from. Each base gives four:
three for its chemistry (ring structure, functional group and hydrogen bonding), and one for how often it has occurred
so far in the window.

You need this tool only to learn from these features. The default way of training takes all that it needs from
**m6A Annotate**.

**Output**

Your table of sites with 84 more columns, for **m6A Train**, **m6A Select** and **m6A Predict**.
    ]]></help>
    <expand macro="citations"/>
</tool>
