// Prints the routes that Spring maps for the controllers in a package, for bench/entries.ts.
// Run it with the application's class path: java -cp ... SpringRoutes.java PACKAGE

import java.lang.reflect.Method;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

public class SpringRoutes extends RequestMappingHandlerMapping {
  public static void main(String[] args) throws Exception {
    var mapping = new SpringRoutes();
    for (var bean : new ClassPathScanningCandidateComponentProvider(true).findCandidateComponents(args[0])) {
      Class<?> type = Class.forName(bean.getBeanClassName(), false, SpringRoutes.class.getClassLoader());
      if (mapping.isHandler(type)) for (Method method : type.getMethods()) print(mapping.getMappingForMethod(method, type));
    }
  }

  static void print(RequestMappingInfo route) {
    if (route == null) return;
    var methods = route.getMethodsCondition().getMethods();
    for (String path : route.getPatternValues()) {
      if (methods.isEmpty()) System.out.println("ANY " + path);
      for (var method : methods) System.out.println(method + " " + path);
    }
  }
}
