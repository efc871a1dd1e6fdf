<tool id="m6a_predict" name="m6A Predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds the likely m6A sites, base by base</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-predict
#if $sequences.source == 'features'
    #set $features = $sequences.features
    @FEATURES@
#else
    @SEQUENCES@
    @SELECTION@
#end if
#if $regions
    --regions $linked($regions)
#end if
@MODEL@
@TRACKS@
--min-confidence $min_confidence
--min-probability $min_probability
$explain
#if $parts.chunk
    --chunk '$parts.chunk'
#end if
@THREADS@
--summary summary.json
@TABLE_OUTPUT@
@END@
    ]]></command>
    <inputs>
        <conditional name="sequences">
            <expand macro="source">
                <expand macro="fasta_option"/>
                <option value="features">Feature tables, to test a model that you trained</option>
            </expand>
            <expand macro="when_genome">
                <expand macro="annotation"/>
                <expand macro="selection_for_model"/>
            </expand>
            <expand macro="when_fasta"/>
            <when value="features">
                <expand macro="features"/>
            </when>
        </conditional>
        <param argument="--regions" type="data" format="bed,encodepeak,tabular" optional="true" label="Only the sites in these peaks" help="MeRIP-seq peaks as BED, narrowPeak, or BED12 from exomePeak2. The sites in each peak are ranked."/>
        <expand macro="min_confidence" none="true" label="Confidence that a site needs to be reported"/>
        <param argument="--min-probability" type="float" value="0" min="0" max="1" label="Probability that it needs"/>
        <param argument="--explain" type="boolean" truevalue="--explain" falsevalue="" checked="false" label="Give the reasons for each score" help="Adds the features that moved a site's probability most."/>
        <expand macro="model"/>
        <expand macro="tracks" help="Only for your own model, if it was trained with tracks: give the same ones, under the same names."/>
        <section name="parts" title="Splitting a large run">
            <param argument="--chunk" type="text" value="" optional="true" label="Do only this part" help="Such as 2/8, the second of eight. m6A Merge joins the parts.">
                <validator type="regex" message="Give a part and a number of parts, such as 2/8">^([1-9][0-9]*/[1-9][0-9]*)?$</validator>
            </param>
        </section>
        <expand macro="table_format"/>
    </inputs>
    <outputs>
        <expand macro="result" name="summary" format="json" file="summary.json" label="run summary"/>
        <expand macro="table_output" label="sites">
            <expand macro="build_of_genome"/>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_genome"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="1377"/>
                    <has_line_matching expression="chr20\t.*\t[AGT][AG]AC[ACT]\t\w+\t[0-9.e-]+\t(none|low|medium|high)" n="1376"/>
                    <has_line_matching expression="chr20\t308249\t308250\tSOX12\t[0-9]+\t\+\tSOX12\tmRNA\tSOX12.T2\t2012\tAAACT\t3UTR\t.*"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="name" text="built-in"/>
                    <has_json_property_with_text property="mode" text="mature"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <expand macro="test_cached_genome">
                <param name="mode" value="full"/>
                <section name="transcripts">
                    <param name="isoforms" value="all"/>
                </section>
                <param name="aliases" value="aliases.txt" ftype="tabular"/>
            </expand>
            <param name="regions" value="renamed_peaks.bed" ftype="bed"/>
            <param name="explain" value="true"/>
            <section name="parts">
                <param name="chunk" value="1/2"/>
            </section>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="#chrom\t.*\texplanation\tpeak\trank"/>
                    <has_line_matching expression="chr20\t308249\t.*\([+-][0-9.e-]+\)\tsimulated_peak1\t[0-9]+"/>
                    <has_text text="RBCK1.T4"/>
                    <has_text_matching expression="RBCK1\.T[^4]"/>
                    <not_has_text text="simulated_peak12"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <expand macro="test_fasta"/>
            <param name="min_confidence" value="low"/>
            <param name="min_probability" value="0.0001"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="(SOX12|TRIB3|RP5-1103G7.4)\t.*\t(low|medium|high)"/>
                    <not_has_text text="none"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="min_probability" value="0.0001"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <conditional name="sequences">
                <param name="source" value="features"/>
                <expand macro="test_features"/>
            </conditional>
            <!-- No ftype: Galaxy must recognise an uploaded model, and not unpack it. -->
            <param name="model" value="sequence.m6a"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="chr20\t.*\t1\t[1-3]\t1\ttest\t.*\t(none|low|medium|high)" min="10"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="name" text="sequence.m6a"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="sequences">
                <param name="source" value="history"/>
                <param name="genome" value="transcripts.fa" ftype="fasta"/>
                <param name="annotation" value="genes.gtf.gz" ftype="gtf.gz"/>
            </conditional>
            <assert_stderr>
                <has_line_matching expression="m6a-predict: error: .*genes.gtf.*"/>
                <not_has_text text="Traceback"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gives each A in a DRACH motif its probability of being N6-methyladenosine (m6A), in mRNAs, long non-coding RNAs and
introns. Choose a genome and its gene annotation, and run the tool. **m6A Report** turns the result into pages where you
can look up genes.

- For sites in introns, set the form of the RNA to pre-RNA.
- To narrow MeRIP-seq peaks down to single bases, give the peaks.
- With RNA sequences alone, prediction is less accurate, as it cannot see exons.

The built-in models were trained on human sites. They say where m6A tends to lie, not whether it is there in your
sample. **m6A Train** makes a model from your own sites.

**Output**

@HELP_SITE_TABLE@

=========== ==========================================================================================
probability That the site is methylated, from 0 to 1. BED's *score* is this times 1,000
confidence  *high*, *medium* or *low* if 99%, 95% or 90% of unmodified sites score less; else *none*
explanation If asked for: the features that raised (+) or lowered (−) the score most
peak, rank  With peaks: the peak's name, and the site's place in it; 1 is the likeliest
=========== ==========================================================================================

The run summary records the inputs, settings and model, for **m6A Report**.
    ]]></help>
    <expand macro="citations"/>
</tool>
