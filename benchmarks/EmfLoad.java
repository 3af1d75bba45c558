import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.emf.common.util.BasicDiagnostic;
import org.eclipse.emf.common.util.Diagnostic;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.*;
import org.eclipse.emf.ecore.impl.DynamicEObjectImpl;
import org.eclipse.emf.ecore.impl.ValidationDelegateRegistryImpl;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.emf.ecore.resource.ResourceSet;
import org.eclipse.emf.ecore.resource.impl.ExtensibleURIConverterImpl;
import org.eclipse.emf.ecore.resource.impl.FileURIHandlerImpl;
import org.eclipse.emf.ecore.resource.impl.ResourceSetImpl;
import org.eclipse.emf.ecore.util.Diagnostician;
import org.eclipse.emf.ecore.util.EObjectValidator;
import org.eclipse.emf.ecore.util.EcoreUtil;
import org.eclipse.emf.ecore.xmi.impl.EcoreResourceFactoryImpl;

/**
 * For each path on stdin, one line: load errors, classifiers, unresolved links, validation findings, and the
 * expression that EMF hands to an OCL delegate for the constraint named by the argument.
 */
public class EmfLoad extends EObjectValidator implements EValidator.ValidationDelegate {
    private final String wanted;
    private String expression = "";

    EmfLoad(String wanted) {
        this.wanted = wanted;
    }

    public static void main(String[] arguments) {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        input.lines().forEach(path -> System.out.println(new EmfLoad(arguments[0]).describe(path)));
    }

    String describe(String path) {
        ResourceSet set = new ResourceSetImpl();
        // Only files are opened, so a link to the web stays unresolved.
        set.setURIConverter(new ExtensibleURIConverterImpl(List.of(new FileURIHandlerImpl()), List.of()));
        set.getResourceFactoryRegistry().getExtensionToFactoryMap().put("*", new EcoreResourceFactoryImpl());
        Resource resource = set.createResource(URI.createFileURI(path));
        int errors = 0, classifiers = 0, findings = 0;
        try {
            resource.load(null);
        } catch (Exception failure) {
            errors = Math.max(resource.getErrors().size(), 1);
        }
        int unresolved = EcoreUtil.UnresolvedProxyCrossReferencer.find(resource).size();
        for (EObject root : resource.getContents()) {
            Diagnostic result = Diagnostician.INSTANCE.validate(root);
            findings += result.getChildren().size();
        }
        for (EObject each : (Iterable<EObject>) resource::getAllContents) {
            classifiers += each instanceof EClassifier ? 1 : 0;
            if (each instanceof EClass type && EcoreUtil.getConstraints(type).contains(wanted)) {
                enforce(type);
            }
        }
        return errors + "\t" + classifiers + "\t" + unresolved + "\t" + findings + "\t" + expression;
    }

    void enforce(EClass type) {
        var delegates = new ValidationDelegateRegistryImpl();
        for (String suffix : List.of("", "/LPG", "/Pivot")) {
            delegates.put("http://www.eclipse.org/emf/2002/Ecore/OCL" + suffix, this);
        }
        Map<Object, Object> context = new HashMap<>(Map.of(EValidator.ValidationDelegate.Registry.class, delegates));
        new DynamicEClassValidator() {
            void run() {
                validateDelegatedConstraints(type, new DynamicEObjectImpl(type), new BasicDiagnostic(), context);
            }
        }.run();
    }

    public boolean validate(EClass type, EObject object, Map<Object, Object> context, String name, String text) {
        expression = name.equals(wanted) ? text : expression;
        return true;
    }

    public boolean validate(EClass type, EObject object, Map<Object, Object> context, EOperation rule, String text) {
        return true;
    }

    public boolean validate(EDataType type, Object value, Map<Object, Object> context, String name, String text) {
        return true;
    }
}
