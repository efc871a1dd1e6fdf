<tool id="m6a_label" name="m6A Label" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>marks candidate sites as modified or not</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" oom_exit_code="137"><![CDATA[
@BEGIN@
m6a-label
--candidates $linked($candidates)
#if $sequences.source == 'fasta'
    --fasta $linked($sequences.fasta)
#else
    @GENOME@
#end if
@KNOWN_SITES@
--region $region
--min-coverage $bedmethyl.min_coverage
--min-fraction $bedmethyl.min_fraction
--negatives '$sampling.negatives'
--prevalence $sampling.prevalence
--split $testing.split
--test-fraction $testing.test_fraction
--folds $testing.folds
--seed $seed
@TABLE_OUTPUT@
@END@
    ]]></command>
    <inputs>
        <expand macro="table" name="candidates" label="Candidate sites" help="From m6A Scan."/>
        <conditional name="sequences">
            <expand macro="source">
                <expand macro="fasta_option"/>
            </expand>
            <expand macro="when_genome"/>
            <expand macro="when_fasta"/>
        </conditional>
        <expand macro="known_sites"/>
        <param argument="--region" type="select" label="Part of the transcript to use">
            <option value="all" selected="true">All of it</option>
            <option value="exon">Exons</option>
            <option value="intron">Introns</option>
            <option value="5UTR">5′ UTR</option>
            <option value="CDS">Coding sequence</option>
            <option value="3UTR">3′ UTR</option>
        </param>
        <section name="bedmethyl" title="Calling sites in bedMethyl files">
            <param argument="--min-coverage" type="integer" value="20" min="0" label="Reads that a site needs"/>
            <param argument="--min-fraction" type="float" value="0.1" min="0" max="1" label="Share of them that must be modified"/>
        </section>
        <section name="sampling" title="Unmodified sites">
            <param argument="--negatives" type="text" value="auto" optional="false" label="How many to draw for each known site" help="A number, all, or auto, which takes up to 20 exonic and 20 intronic ones.">
                <validator type="regex" message="Give a number above 0, all, or auto">^(auto|all|(?=.*[1-9])[0-9]{1,6}(\.[0-9]{1,2})?)$</validator>
            </param>
            <param argument="--prevalence" type="select" label="Probabilities should reflect">
                <option value="natural" selected="true">The share of modified sites among all candidates</option>
                <option value="sampled">Their share among the sites drawn</option>
            </param>
        </section>
        <section name="testing" title="Test set and cross-validation">
            <param argument="--split" type="select" label="Keep together in a test set or fold">
                <option value="gene" selected="true">The sites of a gene</option>
                <option value="chromosome">The sites of a chromosome</option>
                <option value="random">Nothing, which flatters a model</option>
            </param>
            <param argument="--test-fraction" type="float" value="0.2" min="0" max="0.9" label="Share to set aside for testing"/>
            <param argument="--folds" type="integer" value="5" min="2" max="100" label="Folds of cross-validation"/>
        </section>
        <expand macro="seed"/>
        <expand macro="table_format"/>
    </inputs>
    <outputs>
        <expand macro="table_output" label="labelled sites"/>
    </outputs>
    <tests>
        <!-- The site at 76843 is in both replicates of the first data set only; that at 76894 is in all three files. -->
        <test expect_num_outputs="1">
            <param name="candidates" value="candidates.tsv" ftype="tabular"/>
            <conditional name="sequences">
                <param name="source" value="cached"/>
                <param name="genome" value="example"/>
            </conditional>
            <conditional name="known">
                <param name="grouping" value="datasets"/>
                <repeat name="datasets">
                    <param name="sites" value="sites_a1.bed,sites_a2.bed" ftype="bed"/>
                </repeat>
                <repeat name="datasets">
                    <param name="sites" value="sites_b.bed" ftype="bed"/>
                </repeat>
            </conditional>
            <param name="min_support" value="2"/>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="chr20\t76894\t.*\tDRACH\t1\t2\t.*"/>
                    <has_line_matching expression="chr20\t76843\t.*" negate="true"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="candidates" value="candidates.tsv" ftype="tabular"/>
            <conditional name="sequences">
                <param name="source" value="history"/>
                <param name="genome" value="genome.fa" ftype="fasta"/>
            </conditional>
            <conditional name="known">
                <param name="grouping" value="files"/>
                <param name="sites" value="sites_a1.bed,sites_a2.bed" ftype="bed"/>
            </conditional>
            <section name="sampling">
                <param name="negatives" value="0.5"/>
            </section>
            <section name="testing">
                <param name="test_fraction" value="0"/>
            </section>
            <output name="output" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="chr20\t.*\tDRACH\t0\t0\t[0-9]+\.[0-9]+\ttrain\t[0-9]" min="100"/>
                    <has_line_matching expression="chr20\t76843\t.*\tDRACH\t1\t2\t1\ttrain\t[0-9]"/>
                    <not_has_text text="test"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Prepares your measured m6A sites for training. Candidates that your experiments report become the modified examples,
and unmodified ones are drawn from the other candidates of the same genes. Some genes are set aside as a test set that
training never sees.

@HELP_TRAINING@

**Known sites**

These must be single bases, as from miCLIP, GLORI or nanopore sequencing, on the same assembly as the genome. MeRIP-seq
peaks are too wide: give those to **m6A Predict**, which ranks the sites in each. Pool the replicates of one experiment
into one data set, so that they count once when you ask for sites that several data sets report.

**Output**

The chosen candidates, with five more columns: *label* (1 if modified), *support* (the data sets that report the site),
*weight* (the candidates that the row stands for), *split* (train or test) and *fold*.
    ]]></help>
    <expand macro="citations"/>
</tool>
