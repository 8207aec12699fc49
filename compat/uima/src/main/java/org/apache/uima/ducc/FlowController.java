package org.apache.uima.ducc;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.uima.analysis_engine.AnalysisEngineProcessException;
import org.apache.uima.analysis_engine.metadata.AnalysisEngineMetaData;
import org.apache.uima.analysis_engine.metadata.FixedFlow;
import org.apache.uima.analysis_engine.metadata.FlowConstraints;
import org.apache.uima.cas.CAS;
import org.apache.uima.cas.FeatureStructure;
import org.apache.uima.flow.CasFlowController_ImplBase;
import org.apache.uima.flow.CasFlow_ImplBase;
import org.apache.uima.flow.FinalStep;
import org.apache.uima.flow.Flow;
import org.apache.uima.flow.FlowControllerContext;
import org.apache.uima.flow.SimpleStep;
import org.apache.uima.flow.Step;
import org.apache.uima.resource.ResourceInitializationException;
import pintail.uima.CasCodec;

/**
 * A fixed flow in which a child CAS goes on from the step after its producer. If the first step is a CAS multiplier,
 * the work item's own CAS goes further only if it has a {@code Workitem}.
 */
public class FlowController extends CasFlowController_ImplBase {
    private List<String> steps = Collections.emptyList();
    private boolean multiplierLeads;

    @Override
    public void initialize(FlowControllerContext context) throws ResourceInitializationException {
        super.initialize(context);
        FlowConstraints constraints = context.getAggregateMetadata().getFlowConstraints();
        if (!(constraints instanceof FixedFlow)) {
            throw new ResourceInitializationException(
                    new IllegalArgumentException(getClass().getName() + " needs an aggregate with a fixedFlow"));
        }
        steps = Arrays.asList(((FixedFlow) constraints).getFixedFlow());
        AnalysisEngineMetaData first =
                steps.isEmpty() ? null : context.getAnalysisEngineMetaDataMap().get(steps.get(0));
        multiplierLeads = first != null
                && first.getOperationalProperties() != null
                && first.getOperationalProperties().getOutputsNewCASes();
    }

    @Override
    public Flow computeFlow(CAS item) {
        return new Route(0, multiplierLeads);
    }

    private final class Route extends CasFlow_ImplBase {
        private final boolean branches;
        private int place;

        Route(int place, boolean branches) {
            this.place = place;
            this.branches = branches;
        }

        @Override
        public Step next() throws AnalysisEngineProcessException {
            if (branches && place == 1) {
                place = Math.max(place, placeAfterMultiplier());
            }
            return place < steps.size() ? new SimpleStep(steps.get(place++)) : new FinalStep();
        }

        private int placeAfterMultiplier() throws AnalysisEngineProcessException {
            List<FeatureStructure> items = CasCodec.workitemsOf(getCas());
            if (items.size() > 1) {
                throw new AnalysisEngineProcessException(
                        new IllegalStateException("the work item's CAS has more than one Workitem"));
            }
            if (items.isEmpty()) {
                return steps.size();
            }
            return asks(items, "sendToLast") && !asks(items, "sendToAll") ? steps.size() - 1 : 1;
        }

        private boolean asks(List<FeatureStructure> items, String flag) {
            return items.stream()
                    .anyMatch(item -> item.getBooleanValue(item.getType().getFeatureByBaseName(flag)));
        }

        @Override
        protected Flow newCasProduced(CAS child, String producer) {
            return new Route(steps.indexOf(producer) + 1, false);
        }
    }
}
