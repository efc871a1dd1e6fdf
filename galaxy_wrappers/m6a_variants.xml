<tool id="m6a_variants" name="m6A Variants" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds the m6A sites that variants create, destroy or change</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-variants
--vcf $linked($vcf)
@ANNOTATED_GENOME@
@SELECTION@
@MODEL@
--window $window
--min-change $min_change
@THREADS@
@TABLE_OUTPUT@
@END@
    ]]></command>
    <inputs>
        <param argument="--vcf" type="data" format="vcf,vcf_bgzip" label="Variants" help="Substitutions, and indels of up to 50 bases."/>
        <conditional name="sequences">
            <expand macro="source"/>
            <expand macro="when_genome">
                <expand macro="annotation"/>
                <expand macro="selection_for_model"/>
            </expand>
        </conditional>
        <param argument="--window" type="integer" value="100" min="15" max="10000" label="Bases to look at on each side of a variant"/>
        <param argument="--min-change" type="float" value="0" min="0" max="1" label="Smallest change of probability to report" help="Sites that are created or destroyed are always reported."/>
        <expand macro="model"/>
        <expand macro="table_format"/>
    </inputs>
    <outputs>
        <expand macro="table_output" label="effects">
            <expand macro="build_of_genome"/>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="vcf" value="variants.vcf" ftype="vcf"/>
            <expand macro="test_genome"/>
            <param name="min_change" value="1"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="chr20\t308248\t.*\tsimulated1\tcreated\t\.\tGAACC\t.*"/>
                    <has_line_matching expression="chr20\t308249\t.*\tsimulated1\tdestroyed\tAAACT\t\.\t.*"/>
                    <not_has_text text="changed"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Puts each variant into its transcript, predicts the m6A sites around it before and after, and lists the differences.
Each allele is tried alone. For variants in introns, set the form of the RNA to pre-RNA.

**Output**

A row for each site that an allele affects, with the site's place, gene and region, the variant, the five bases and the
probability with each allele, and the *difference* (alternative minus reference). The *effect* is one of:

============ ==================================================================================
created      The variant makes a DRACH motif
destroyed    It removes one
changed      The motif stays, and its probability changes
ref_mismatch The VCF's REF is not what the genome has, so the variant was not scored
============ ==================================================================================

These are predictions: use them to choose variants to test, not as evidence of an effect.
    ]]></help>
    <expand macro="citations"/>
</tool>
