<tool id="m6a_merge" name="m6A Merge" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>joins the parts of a prediction</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-merge
--chunks $all_linked($chunks)
@TABLE_OUTPUT@
@END@
    ]]></command>
    <inputs>
        <expand macro="table" name="chunks" multiple="true" label="Parts, first to last" help="From m6A Predict. A list collection keeps them in order."/>
        <expand macro="table_format"/>
    </inputs>
    <outputs>
        <expand macro="table_output" label="sites"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="chunks" value="part1.tsv,part2.tsv" ftype="tabular"/>
            <output name="output" ftype="tabular" file="candidates.tsv"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

**m6A Predict** can do a large run in parts, under *Splitting a large run*. This tool joins the parts into the table
that one run would have given. With a single table, it converts between text and Parquet.
    ]]></help>
    <expand macro="citations"/>
</tool>
